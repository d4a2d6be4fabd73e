// A designer's block: other names, an active-high reset, a parameter, and no TLAST on its output.
module gain_stage #(parameter int GAIN = 1) (
    input  logic        clock, reset, enable,
    input  logic [15:0] s_tdata,
    input  logic        s_tvalid, s_tlast,
    input  logic [1:0]  s_tkeep,
    output logic        s_tready,
    output logic [15:0] m_tdata,
    output logic        m_tvalid,
    input  logic        m_tready
);
    assign s_tready = !m_tvalid || m_tready;
    always_ff @(posedge clock)
        if (reset) m_tvalid <= 0;
        else if (s_tready) begin
            m_tvalid <= s_tvalid;
            m_tdata <= enable && &s_tkeep ? s_tdata * 16'(GAIN) : 0;
        end
endmodule
