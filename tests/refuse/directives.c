// A directive that cannot be used is a warning. Those in excluded or testbench code are not read.
#pragma HLS pipeline // warn directive-unattached

int kernel(int data[8], int n)
{
#pragma HLS interface ap_memory port=data
#pragma HLS interface mode=ap_ctrl_hs port=return
#pragma HLS interface ap_fifo port=data // warn directive-unsupported
#pragma HLS dataflow // warn directive-unsupported
#pragma HLS pipline // warn directive-unknown
#pragma HLS // warn directive-unknown
#pragma HLS unroll // warn directive-unattached
    int sum = 0, taps[4] = {1, 2, 3, 4};
#pragma HLS array_partition variable=tops complete // warn directive-unattached
#pragma HLS array_partition variable=sum complete // warn directive-malformed
#pragma HLS array_partition variable=taps dim=2 // warn directive-malformed
#pragma HLS array_partition variable=taps cyclic // warn directive-malformed
#pragma HLS array_partition complete // warn directive-malformed
    for (int i = 0; i < n; i++) {
#pragma HLS loop_tripcount min=1 max=8
#pragma HLS pipeline II=0 // warn directive-malformed
#pragma HLS pipeline II=n // warn directive-malformed
#pragma HLS unroll factor // warn directive-malformed
        _Pragma("HLS unroll quickly") // warn directive-malformed
#if 0
#pragma HLS nonsense
#endif
        sum += data[i] * taps[i & 3];
    }
    return sum;
}

int main(void)
{
#pragma HLS nonsense
    return 0;
}
