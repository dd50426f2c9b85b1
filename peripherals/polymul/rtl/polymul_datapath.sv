// From the rows that the sequencer reads to the rows that are written back. A name that ends in a
// number is valid that many cycles after its read. A pointwise term counts from its first read for
// the first half of its results, and from its second read for the second half.
//
//                       rows  operands  butterflies  again  sum  write
//   transform              1         2            9                  9
//   pointwise           1, 2         3           10          11     11
//   Kyber's product     1, 2         3           10     18   19     19
//
// Kyber multiplies a0 + a1 X by b0 + b1 X modulo X^2 - zeta, one word a cycle, with four products.
// The first pair of butterflies gives p0 = a0 b0 and p1 = a1 b1. The second pair then gives
// p0 + p1 zeta and (p0 + p1) + (a0 - a1)(b1 - b0).
module polymul_datapath (
    input  logic                       clk,
    input  logic                       reset,
    input  logic                       enable,
    input  polymul::ring_t             ring,
    input  polymul::operation_t        operation,
    input  logic                       read,
    input  logic                 [9:0] twiddle_index,
    input  logic                       times_one,
    input  polymul::tag_t              tag,
    input  polymul::row_t              read_x,
    input  polymul::row_t              read_y,
    output logic                 [3:0] write,
    output polymul::row_number_t       write_row,
    output logic                 [2:0] write_row_bit,
    output polymul::row_t              write_x,
    output polymul::row_t              write_y,
    output logic                       drained
);
  wire transform = operation == polymul::FORWARD || operation == polymul::INVERSE;
  wire product = operation == polymul::MULTIPLY;
  wire kyber_product = product && ring == polymul::KYBER;

  // Tags.
  polymul::tag_t tag1, tag9, tag10, tag18, sum_tag;
  logic times_one1;
  logic [19:1] valid;
  polymul_delay #(.WIDTH($bits(tag)), .CYCLES(8)) first_trip (.clk, .enable, .in(tag1), .out(tag9));
  polymul_delay #(.WIDTH($bits(tag)), .CYCLES(8))
      second_trip (.clk, .enable, .in(tag10), .out(tag18));

  // A pass reads in every cycle, so the first gap behind a result marks its end.
  wire [1:0] arriving = transform ? valid[9:8] : kyber_product ? valid[19:18] : valid[11:10];
  assign drained = arriving == 2'b10;

  always_ff @(posedge clk) begin
    if (enable) {tag1, tag10, times_one1} <= {tag, tag9, times_one};
    if (reset || drained) valid <= 0;
    else if (enable) valid <= {valid[18:1], read};
  end

  // Operands. The two words of Kyber's row r take zeta[64 + r] and its negative.
  polymul::row_t twiddles, x1, y1, held_first, held_second, u, v, w, top, bottom;
  polymul_twiddles factors (
      .clk,
      .read (enable),
      .ring,
      .index(kyber_product ? {4'b0001, tag9.row[5:0]} : twiddle_index),
      .span (tag.span),
      .twiddles
  );
  polymul_reorder gather (.span(tag1.span), .x_in(read_x), .y_in(read_y), .x_out(x1), .y_out(y1));

  always_ff @(posedge clk)
    if (enable) begin : operands
      logic [63:0] first, second, a, b;
      logic [15:0] p0_plus_p1, unused_lane;
      logic [31:0] one;

      // The two halves of what was read. b's wait for a's, and then a's second waits one cycle.
      one = ring >= polymul::FALCON512 ? 32'h0001_0001 : 32'h0000_0001;
      first = read_x;
      second = {read_y[63:32], kyber_product ? read_x[63:32] : read_y[31:0]};
      if (times_one1 && tag1.second) {first, second} = {4{one}};
      held_first <= tag1.second ? second : first;
      if (!tag1.second) held_second <= second;
      {a, b} = tag1.second ? {first, held_first} : {held_first, held_second};

      {unused_lane, p0_plus_p1} = polymul::add_mod(polymul::KYBER, {16'b0, bottom[15:0]},
                                                   {16'b0, bottom[31:16]});
      if (transform) {u, v, w} <= {x1, y1, twiddles};
      else if (kyber_product) begin
        u[31:0]  <= polymul::subtract_mod(polymul::KYBER, {b[31:16], a[15:0]}, {b[15:0], a[31:16]});
        v[31:0]  <= a[31:0];
        w[31:0]  <= b[31:0];
        u[63:32] <= {p0_plus_p1, bottom[15:0]};
        v[63:32] <= {top[15:0], bottom[31:16]};
        w[63:32] <= {top[31:16], twiddles[15:0]};
      end else {u, v, w} <= {b, a, b};
    end

  for (genvar i = 0; i < 2; i++) begin : pairs
    polymul_butterfly butterfly (
        .clk,
        .enable,
        .ring,
        .operation(kyber_product && i == 1 ? polymul::FORWARD : operation),
        .u(u[32*i+:32]),
        .v(v[32*i+:32]),
        .w(w[32*i+:32]),
        .top(top[32*i+:32]),
        .bottom(bottom[32*i+:32])
    );
  end

  // Sums. The two halves of a term alternate, so each adds to the sum of two cycles before.
  polymul::row_t sum, earlier_sum;
  polymul::tag_t term_tag;
  assign term_tag = kyber_product ? tag18 : tag10;

  always_ff @(posedge clk)
    if (enable && !transform) begin : accumulate
      logic [63:0] term, so_far;
      if (kyber_product) term = {2{top[63:48], term_tag.second ? bottom[47:32] : top[47:32]}};
      else term = product ? bottom : top;
      so_far = term_tag.first_term ? 0 : earlier_sum;
      sum <= {
        polymul::add_mod(ring, so_far[63:32], term[63:32]),
        polymul::add_mod(ring, so_far[31:0], term[31:0])
      };
      earlier_sum <= sum;
      sum_tag <= term_tag;
    end

  // Results.
  polymul::row_t x9;
  polymul_reorder scatter (.span(tag9.span), .x_in(top), .y_in(bottom), .x_out(x9), .y_out(write_y));
  assign write_x = transform ? x9 : sum;
  assign write_row = transform ? tag9.row : sum_tag.row;
  assign write_row_bit = tag9.row_bit;
  wire unused_fields = |{sum_tag.row_bit, sum_tag.span, sum_tag.first_term};

  always_comb
    if (!arriving[1]) write = 4'b0000;
    else if (transform) write = 4'b1111;
    else if (!sum_tag.last_term) write = 4'b0000;
    else if (kyber_product) write = sum_tag.second ? 4'b0010 : 4'b0001;
    else write = 4'b0011;
endmodule
