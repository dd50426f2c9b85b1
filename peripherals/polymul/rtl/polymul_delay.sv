// `out` is what `in` was CYCLES enabled cycles ago. With no reset, it maps to shift-register LUTs.
module polymul_delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 2
) (
    input  logic             clk,
    input  logic             enable,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  logic [WIDTH*(CYCLES-1)-1:0] line;

  always_ff @(posedge clk) if (enable) {out, line} <= {line, in};
endmodule
