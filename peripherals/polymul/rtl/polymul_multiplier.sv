// product = a * b mod q in each lane, five cycles later, by Barrett's method.
//
// Two multipliers of 23 by 14 bits, a DSP48E1 each, give two Kyber or Falcon products or the two
// parts of one Dilithium product. The products by constants are shifts and additions.
//
// With k = ceil(log2 q) and mu = floor(4^k / q), the quotient of c < q^2 is estimated as
// (c >> s) * mu >> (2k - s). Before rounding down, that is short of c / q by less than
// 2^s / q + (4^k / q - mu) * q^2 / 4^k. This bound is below 1, so the remainder is below 2q:
//
//              k       mu   s  bound
//   Kyber     12     5039  10   0.79
//   Falcon    14    21843  12   0.65
//   Dilithium 23  8396807  22   0.51
module polymul_multiplier (
    input  logic           clk,
    input  logic           enable,
    input  polymul::ring_t ring,
    input  polymul::word_t a,
    input  polymul::word_t b,
    output polymul::word_t product
);
  // `top` is c >> s. 5039 = 5 * (2^10 - 2^4) - 1, and 21843 = 5 * 17 * 257 - 2.
  function automatic logic [13:0] narrow_quotient(input logic kyber, input logic [15:0] top);
    logic [29:0] times1, times5, times85;
    times1 = {14'b0, top};
    times5 = (times1 << 2) + times1;
    times85 = (times5 << 4) + times5;
    narrow_quotient = kyber ? 14'(((times5 << 10) - (times5 << 4) - times1) >> 14)
                            : 14'(((times85 << 8) + times85 - (times1 << 1)) >> 16);
  endfunction

  // 3329 = 3 * 2^10 + 2^8 + 1, and 12289 = 3 * 2^12 + 1. The remainder fits the bits kept of c.
  function automatic logic [15:0] narrow_remainder(input logic kyber, input logic [15:0] c,
                                                   input logic [15:0] t);
    logic [15:0] times3;
    times3 = (t << 1) + t;
    narrow_remainder = (c - t - (kyber ? (times3 << 10) + (t << 8) : times3 << 12)) & 16'h7fff;
  endfunction

  // 8396807 = 2^23 + 2^13 + 2^3 - 1.
  function automatic logic [22:0] wide_quotient(input logic [23:0] top);
    logic [46:0] times1;
    times1 = {23'b0, top};
    wide_quotient = 23'(((times1 << 23) + (times1 << 13) + (times1 << 3) - times1) >> 24);
  endfunction

  // 8380417 = 2^23 - 2^13 + 1.
  function automatic logic [23:0] wide_remainder(input logic [23:0] c, t);
    wide_remainder = c - (t << 23) + (t << 13) - t;
  endfunction

  wire wide = ring == polymul::DILITHIUM;
  wire kyber = ring == polymul::KYBER;
  wire unused_top_bits = |{a[31:30], b[31:30]};

  logic [36:0] low, high;
  // The bits of c that each later stage needs: c >> s for the quotient, the bottom for the rest.
  logic [31:0] tops, bottoms, bottoms_later, quotients, remainders;

  always_ff @(posedge clk)
    if (enable) begin : stages
      logic [45:0] c;
      logic [22:0] a_low, a_high;
      logic [13:0] b_low, b_high;
      {a_high, a_low} = wide ? {2{a[22:0]}} : {9'b0, a[29:16], 9'b0, a[13:0]};
      {b_high, b_low} = wide ? {b[22:9], 5'b0, b[8:0]} : {b[29:16], b[13:0]};
      low  <= a_low * b_low;
      high <= a_high * b_high;

      c = {high, 9'b0} + {9'b0, low};
      if (wide) tops <= {8'b0, c[45:22]};
      else if (kyber) tops <= {high[25:10], low[25:10]};
      else tops <= {high[27:12], low[27:12]};
      bottoms <= wide ? c[31:0] : {high[15:0], low[15:0]};

      if (wide) quotients <= {9'b0, wide_quotient(tops[23:0])};
      else
        quotients <= {
          2'b0, narrow_quotient(kyber, tops[31:16]), 2'b0, narrow_quotient(kyber, tops[15:0])
        };
      bottoms_later <= bottoms;

      if (wide) remainders <= {8'b0, wide_remainder(bottoms_later[23:0], quotients[23:0])};
      else
        remainders <= {
          narrow_remainder(kyber, bottoms_later[31:16], quotients[31:16]),
          narrow_remainder(kyber, bottoms_later[15:0], quotients[15:0])
        };

      product <= polymul::reduce_once(ring, remainders) & polymul::reduced_bits(ring);
    end
endmodule
