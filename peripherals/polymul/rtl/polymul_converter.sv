// Between the words that software sees and the slots, where every coefficient is in 0 <= a < q.
module polymul_converter (
    input  polymul::ring_t ring,
    input  logic           write,
    input  polymul::word_t from_host,
    output polymul::word_t to_slot,
    output logic           out_of_range,  // not -q <= a < 2q
    input  logic           centred,
    input  polymul::word_t from_slot,
    output polymul::word_t to_host
);
  polymul::word_t lifted, reduced, excess;

  always_comb begin
    {lifted, reduced, excess, to_slot, out_of_range} = 0;
    if (write) begin
      lifted = polymul::lift(ring, from_host);
      reduced = polymul::reduce_once(ring, lifted);
      excess = polymul::lanes_subtract(ring, reduced, polymul::modulus(ring));
      to_slot = reduced & polymul::reduced_bits(ring);
      out_of_range = polymul::where_negative(ring, lifted | ~excess) != 0;
    end
  end

  function automatic logic [31:0] centre(input logic [1:0] of, input logic [31:0] a);
    logic [31:0] half_q, above;
    half_q = polymul::modulus(of) >> 1 & polymul::reduced_bits(of);
    above  = polymul::where_negative(of, polymul::lanes_subtract(of, half_q, a));
    centre = polymul::lanes_subtract(of, a, polymul::modulus(of) & above);
  endfunction

  always_comb
    if (centred) to_host = centre(ring, from_slot);
    else to_host = from_slot;
endmodule
