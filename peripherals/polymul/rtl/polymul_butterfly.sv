// Two butterflies for Kyber and Falcon, one to a lane, or one for Dilithium. Seven cycles later:
//
//   operation  top          bottom
//   FORWARD    u + v * w    u - v * w          Cooley-Tukey
//   INVERSE    (u + v) / 2  (v - u) * w / 2    Gentleman-Sande; the halves add up to 1 / n
//   MULTIPLY   u            v * w
//   ADD        u + v
//   SUBTRACT   v - u
//
// `ring` and `operation` must not change while operands are on their way.
module polymul_butterfly (
    input  logic                clk,
    input  logic                enable,
    input  polymul::ring_t      ring,
    input  polymul::operation_t operation,
    input  polymul::word_t      u,
    input  polymul::word_t      v,
    input  polymul::word_t      w,
    output polymul::word_t      top,
    output polymul::word_t      bottom
);
  polymul::word_t term, factor, twiddle, late_term, product;

  always_ff @(posedge clk)
    if (enable) begin : before_product
      logic [31:0] difference;
      difference = polymul::subtract_mod(ring, v, u);
      case (operation)
        polymul::INVERSE, polymul::ADD: term <= polymul::add_mod(ring, u, v);
        polymul::SUBTRACT: term <= difference;
        default: term <= u;
      endcase
      factor  <= operation == polymul::INVERSE ? difference : v;
      twiddle <= w;
    end

  polymul_multiplier multiplier (.clk, .enable, .ring, .a(factor), .b(twiddle), .product);
  polymul_delay #(.WIDTH(32), .CYCLES(5)) bypass (.clk, .enable, .in(term), .out(late_term));

  always_ff @(posedge clk)
    if (enable)
      case (operation)
        polymul::FORWARD: begin
          top    <= polymul::add_mod(ring, late_term, product);
          bottom <= polymul::subtract_mod(ring, late_term, product);
        end
        polymul::INVERSE: begin
          top    <= polymul::halve_mod(ring, late_term);
          bottom <= polymul::halve_mod(ring, product);
        end
        default: begin
          top    <= late_term;
          bottom <= product;
        end
      endcase
endmodule
