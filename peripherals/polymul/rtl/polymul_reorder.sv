// The reordering unit. It turns two rows into the butterflies' operands, so that partners face each
// other in the same lane of x and y. Each order is its own inverse, so a second unit puts results
// back where their operands came from, and a polynomial never needs more than its own slot.
//
//   span   x, y in: 0123, 4567
//   ROWS   x, y out: 0123, 4567
//   WORDS            0145, 2367
//   LANES            0426, 1537
module polymul_reorder (
    input  polymul::span_t span,
    input  polymul::row_t  x_in,
    input  polymul::row_t  y_in,
    output polymul::row_t  x_out,
    output polymul::row_t  y_out
);
  always_comb
    case (span)
      polymul::WORDS: begin
        x_out = {y_in[31:0], x_in[31:0]};
        y_out = {y_in[63:32], x_in[63:32]};
      end
      polymul::LANES: begin
        x_out = {y_in[47:32], x_in[47:32], y_in[15:0], x_in[15:0]};
        y_out = {y_in[63:48], x_in[63:48], y_in[31:16], x_in[31:16]};
      end
      default: begin
        x_out = x_in;
        y_out = y_in;
      end
    endcase
endmodule
