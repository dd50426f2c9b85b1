// The control unit: it turns a command into passes, and a pass into one read of two rows a cycle.
// Nothing here sees a coefficient, so no coefficient can change the time that a command takes.
//
// A transform runs its layers and polynomials with no gap. That is safe because a row is read at
// least a quarter of a polynomial's rows, 16 cycles or more, after the read that led to its last
// write, and that write comes 9 cycles after its read.
//
// A pointwise pass takes two cycles for each term: it reads two rows of b, and then those of a.
// Kyber's product takes one row at a time. A dot product adds up all its terms before it moves on
// to the next rows, so it writes only the finished sum.
module polymul_sequencer (
    input  logic                       clk,
    input  logic                       reset,
    input  logic                       start,
    input  polymul::command_t          command,
    input  logic                       drained,        // the pass's last result is being written
    output logic                       busy,
    output logic                       done,
    output polymul::operation_t        operation,
    output logic                       read,
    output polymul::row_number_t       read_row,
    output logic                 [9:0] twiddle_index,
    output logic                       times_one,      // the term is slot d itself
    output polymul::tag_t              tag
);
  wire unused_fields = |{command.word_address, command.centred};
  wire fused = command.mode == polymul::MODE_POLYMUL;
  assign done = drained && (!fused || operation == polymul::INVERSE);

  logic issuing, second;
  logic [3:0] polynomial;  // or the term of a dot product
  logic [3:0] layers_done;
  logic [6:0] position;

  always_ff @(posedge clk) begin
    if (start) begin
      busy <= 1;
      case (command.mode)
        polymul::MODE_INTT: operation <= polymul::INVERSE;
        polymul::MODE_PWM, polymul::MODE_PWM_ADD: operation <= polymul::MULTIPLY;
        polymul::MODE_ADD: operation <= polymul::ADD;
        polymul::MODE_SUB: operation <= polymul::SUBTRACT;
        default: operation <= polymul::FORWARD;
      endcase
    end else if (done) busy <= 0;
    else if (drained)
      operation <= operation == polymul::FORWARD ? polymul::MULTIPLY : polymul::INVERSE;

    read <= issuing;
    tag.second <= second;
    if (start || drained) begin
      issuing <= !done;
      {polynomial, layers_done, position, second} <= 0;
    end else if (issuing) begin : issue
      logic inverse, transform, dot_product, by_rows, own_term;
      logic last_position, last_layer, last_polynomial;
      logic [3:0] pair_bits, final_layer, layer;
      logic [2:0] row_bit;
      logic [4:0] a, b, d, source, target;
      logic [6:0] positions, below;
      logic [7:0] offset;

      inverse = operation == polymul::INVERSE;
      transform = inverse || operation == polymul::FORWARD;
      dot_product = operation == polymul::MULTIPLY;
      by_rows = dot_product && command.ring == polymul::KYBER;
      pair_bits = polymul::row_bits(command.ring) - 1;
      positions = ~(7'h7f << pair_bits + 4'(by_rows));
      a = command.a + 5'(polynomial);
      b = command.b + 5'(polynomial);
      d = command.d + (dot_product ? 5'd0 : 5'(polynomial));

      // Layer 0 joins the two halves of the polynomial, and layer `pair_bits` neighbouring rows.
      // One more joins the words of a row, and for Falcon a last one joins the lanes of a word.
      final_layer = pair_bits + (command.ring >= polymul::FALCON512 ? 4'd2 : 4'd1);
      layer = inverse ? final_layer - layers_done : layers_done;
      row_bit = transform && layer < pair_bits ? 3'(pair_bits - layer) : 3'd0;
      below = ~(7'h7f << row_bit);
      offset = by_rows ? {1'b0, position} : {position & ~below, 1'b0} | {1'b0, position & below};

      // Block j of a layer takes zeta[2^layer + j], and in the inverse zeta[2^(layer + 1) - 1 - j].
      twiddle_index <= ({{1'b0, positions} + 8'd1, 2'b0} |
                        {1'b0, position ^ (inverse ? positions : 7'd0), {2{inverse}}})
                       >> pair_bits + 4'd2 - layer;

      own_term = polynomial > {1'b0, command.last};
      target = fused && operation == polymul::FORWARD ? a : d;
      if (transform) source = layers_done != 0 || fused ? target : a;
      else source = own_term ? d : second ? a : b;

      last_position = position == positions;
      last_layer = layers_done == final_layer;
      if (command.mode == polymul::MODE_PWM_ADD) last_polynomial = own_term;
      else last_polynomial = polynomial == {1'b0, command.last} || fused && inverse;

      read_row <= polymul::first_row(command.ring, source) | {3'b0, offset};
      times_one <= own_term;
      tag.row <= polymul::first_row(command.ring, target) | {3'b0, offset} |
          {10'b0, second && !by_rows};
      tag.row_bit <= row_bit;
      tag.span <= transform && layer > pair_bits ? 2'(layer - pair_bits) : polymul::ROWS;
      tag.first_term <= !dot_product || polynomial == 0;
      tag.last_term <= !dot_product || last_polynomial;

      second <= !transform && !second;
      if (transform || second) begin
        if (!dot_product || last_polynomial) position <= (position + 1) & positions;
        if (transform && last_position) layers_done <= last_layer ? 0 : layers_done + 1;
        if (dot_product || last_position && (last_layer || !transform)) begin
          polynomial <= last_polynomial ? 0 : polynomial + 1;
          if (last_polynomial && last_position) issuing <= 0;
        end
      end
    end

    if (reset) {busy, issuing, read} <= 0;
  end
endmodule
