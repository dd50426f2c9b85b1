// One round of Keccak-f[1600] (FIPS 202, section 3.2). Lane (x, y) is at bit 64 * (x + 5y).
module keccak_round (
    input  logic [1599:0] state,
    output logic [1599:0] next_state,
    input  logic [   7:0] lfsr,        // of iota's constants: 1 before the first round
    output logic [   7:0] next_lfsr
);
  // Results are assigned to the function's name, since Yosys 0.23 has no `return`.
  function automatic logic [63:0] rotate(input logic [63:0] lane, input int distance);
    rotate = lane << distance | lane >> (64 - distance);
  endfunction

  // Rho's distance, by Algorithm 2.
  function automatic int rho(input int lane);
    int at, t;
    at  = 1;
    rho = 0;
    for (t = 0; t < 24; t++) begin
      if (at == lane) rho = (t + 1) * (t + 2) / 2 % 64;
      at = at / 5 + 5 * ((2 * (at % 5) + 3 * (at / 5)) % 5);
    end
  endfunction

  logic [63:0] parity[5], moved[25], iota;

  for (genvar x = 0; x < 5; x++) begin : g_column
    assign parity[x] = state[64*x+:64] ^ state[64*(x+5)+:64] ^ state[64*(x+10)+:64]
        ^ state[64*(x+15)+:64] ^ state[64*(x+20)+:64];

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int LANE = x + 5 * y, DISTANCE = rho(LANE);
      wire [63:0] theta = state[64*LANE+:64] ^ parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 1);
      wire [63:0] chi = moved[LANE] ^ (~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y]);
      assign moved[y+5*((2*x+3*y)%5)] = rotate(theta, DISTANCE);
      assign next_state[64*LANE+:64]  = LANE == 0 ? chi ^ iota : chi;
    end
  end

  always_comb begin
    iota = 0;
    next_lfsr = lfsr;
    for (int j = 0; j < 7; j++) begin
      iota[2**j-1] = next_lfsr[0];
      next_lfsr = next_lfsr << 1 ^ (next_lfsr[7] ? 8'h71 : 8'h00);
    end
  end
endmodule
