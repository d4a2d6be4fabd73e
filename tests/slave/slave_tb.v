// Drives the slave of write_top.c's `unit` at its pins, and plays the core.
`define CHECK(condition) if ((condition) !== 1'b1) $fatal(1, "line %0d", `__LINE__)
`define READS(address, value) begin read(address); `CHECK(data == (value)); end
`define CORE dut.unit_core

module slave_tb;
    reg clk = 0, rst_n = 0;
    always #5 clk = !clk;

    reg awvalid = 0, wvalid = 0, bready = 0, arvalid = 0, rready = 0;
    reg [10:0] awaddr, araddr;
    reg [31:0] wdata;
    reg [3:0] wstrb;
    wire awready, wready, bvalid, arready, rvalid, irq;
    wire [1:0] bresp, rresp;
    wire [31:0] rdata;
    unit dut (
        .ap_clk(clk), .ap_rst_n(rst_n), .interrupt(irq),
        .s_axi_control_AWVALID(awvalid), .s_axi_control_AWREADY(awready),
        .s_axi_control_AWADDR(awaddr), .s_axi_control_WVALID(wvalid),
        .s_axi_control_WREADY(wready), .s_axi_control_WDATA(wdata), .s_axi_control_WSTRB(wstrb),
        .s_axi_control_BVALID(bvalid), .s_axi_control_BREADY(bready), .s_axi_control_BRESP(bresp),
        .s_axi_control_ARVALID(arvalid), .s_axi_control_ARREADY(arready),
        .s_axi_control_ARADDR(araddr), .s_axi_control_RVALID(rvalid),
        .s_axi_control_RREADY(rready), .s_axi_control_RDATA(rdata), .s_axi_control_RRESP(rresp),
        .in_TDATA(16'h0), .in_TVALID(1'b0), .in_TREADY(), .in_TLAST(1'b0)
    );

    // Every task begins and ends just after a rising edge. Idle buses carry X.
    integer stall = 0, write_cycles, read_cycles, k;
    reg [31:0] data;

    task automatic tick(input integer cycles);
        repeat (cycles) begin @(posedge clk); #1; end
    endtask

    task write_lanes(input [10:0] address, input [31:0] value, input [3:0] lanes);
        begin
            write_cycles = $time;
            fork
                begin
                    tick(stall);
                    {awvalid, awaddr} = {1'b1, address};
                    do @(negedge clk); while (!awready);
                    tick(1);
                    {awvalid, awaddr} = {1'b0, 11'hx};
                end
                begin
                    {wvalid, wdata, wstrb} = {1'b1, value, lanes};
                    do begin @(negedge clk); `CHECK(!bvalid); end while (!wready);
                    tick(1);
                    {wvalid, wdata, wstrb} = {1'b0, 36'hx};
                end
            join
            tick(stall);
            `CHECK(bvalid && bresp == 0);
            bready = 1;
            tick(1);
            bready = 0;
            `CHECK(!bvalid);
            write_cycles = ($time - write_cycles) / 10;
        end
    endtask

    task write(input [10:0] address, input [31:0] value);
        write_lanes(address, value, 4'hf);
    endtask

    task read(input [10:0] address);
        begin
            read_cycles = $time;
            {arvalid, araddr} = {1'b1, address};
            `CHECK(arready && !rvalid);
            tick(1);
            {arvalid, araddr} = {1'b0, 11'hx};
            while (!rvalid) tick(1);
            data = rdata;
            tick(stall);
            `CHECK(rvalid && rdata == data && rresp == 0);
            rready = 1;
            tick(1);
            rready = 0;
            read_cycles = ($time - read_cycles) / 10;
        end
    endtask

    task finish_run(input [31:0] y);
        begin
            {`CORE.set_ap_done, `CORE.set_ap_ready, `CORE.set_y} = {2'b11, y};
            tick(1);
            {`CORE.set_ap_done, `CORE.set_ap_ready, `CORE.set_y} = {2'b00, 32'hx};
        end
    endtask

    task check_registers;
        begin
            `READS('h10, 0);
            write('h10, 'h11223344);
            write_lanes('h10, 'haabbccdd, 4'b0101);
            `READS('h12, 'h11bb33dd);
            `CHECK(`CORE.a == 'h11bb33dd);
            write('h18, 'h04030201);
            write('h1c, 'hffff0605);
            `CHECK(`CORE.wide == 48'h060504030201);
            `READS('h1c, 'h0605);
            write('h38, 'hff030201);
            write('h3c, 'hff060504);
            `CHECK(`CORE.rgb == 48'h060504030201);
            `READS('h3c, 'h060504);
            write('h14, -1);
            write('h24, -1);
            `READS('h14, 0);
            `READS('h24, 0);
            `READS('h7fc, 0);
        end
    endtask

    task check_control;
        begin
            `READS(0, 'h4);
            write_lanes(0, 1, 4'b1110);
            `CHECK(!`CORE.ap_start);
            write(0, 1);
            write(0, 0);
            `READS(0, 'h1);
            finish_run(77);
            `CHECK(!`CORE.ap_start);
            `READS('h24, 77);
            `READS('h28, 1);
            `READS('h28, 0);
            `READS(0, 'he);
            `READS(0, 'h4);

            write(0, 'h81);
            finish_run(1);
            `READS(0, 'h81);
            write(0, 0);
            finish_run(2);
            tick(1);
            `READS(0, 'he);
        end
    endtask

    task check_interrupts;
        begin
            `READS('hc, 0);
            write(8, 2);
            finish_run(3);
            `READS('hc, 2);
            `CHECK(!irq);
            write(4, 1);
            `CHECK(irq);
            `READS(0, 'h20e);
            `READS('hc, 2);
            write('hc, 3);
            `READS('hc, 1);
            write('hc, 1);
            `CHECK(!irq);
            `READS(4, 1);
            `READS(8, 2);
        end
    endtask

    // Needs a master that does not stall.
    task check_races;
        begin
            fork `READS(0, 'h4) finish_run(4); join
            `READS(0, 'h20e);
            fork `READS('h28, 1) finish_run(4); join
            `READS('h28, 1);
            fork write(0, 1); begin tick(1); finish_run(5); end join
            `CHECK(`CORE.ap_start);
            fork write('hc, 2); begin tick(1); finish_run(6); end join
            `READS('hc, 2);
            fork write('h400, 'h5a); begin tick(1); `READS('h410, 'h01020304) end join
            `CHECK(write_cycles == 4 && read_cycles == 3);
            `READS('h400, 'h5a);
            write('h10, 0);
            read('h10);
            `CHECK(write_cycles == 3 && read_cycles == 2);
        end
    endtask

    task check_windows;
        begin
            `READS('h2f0, 0);
            write('h204, 'h44332211);
            write_lanes('h204, -1, 4'b0010);
            write('h32c, -1);
            write('h330, -1);
            `READS('h32c, 'hff);
            `READS('h330, 0);
            {`CORE.set_bytes_ce0, `CORE.set_bytes_address0} = {1'b1, 7'd1};
            tick(1);
            `CHECK(`CORE.bytes_q0 == 'h4433ff11);
            `CORE.set_bytes_ce0 = 0;

            for (k = 0; k < 16; k = k + 4) write('h410 + k, 'h01020304 + k);
            `READS('h418, 'h030c);
            `READS('h41c, 0);
            {`CORE.set_records_ce0, `CORE.set_records_address0} = {1'b1, 5'd1};
            tick(1);
            `CHECK(`CORE.records_q0 == 80'h030c_01020308_01020304);
            {`CORE.set_records_we0, `CORE.set_records_d0} = {10'h210, {10{8'hee}}};
            tick(1);
            `CORE.set_records_ce0 = 0; // with we still high
            `READS('h410, 'h01020304);
            `READS('h410, 'h01020304);
            `READS('h414, 'h010203ee);
            `READS('h418, 'hee0c);
            `READS('h404, 0);
            `CORE.set_records_we0 = 0;
        end
    endtask

    initial begin
        tick(1);
        for (stall = 0; stall <= 3; stall = stall + 3) begin
            rst_n = 0;
            tick(1);
            rst_n = 1;
            `CHECK(!bvalid && !rvalid && !irq);
            check_control;
            rst_n = 0;
            tick(1);
            rst_n = 1;
            check_registers;
            check_interrupts;
            check_windows;
            if (stall == 0) check_races;
        end
        $display("passed");
        $finish;
    end

    initial #100000 $fatal(1, "timed out");
endmodule
