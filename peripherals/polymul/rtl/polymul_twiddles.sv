// The twiddle factors, zeta[k] = psi^bitreverse(k), computed when the design is elaborated.
//
// One cycle after a read, `twiddles` holds a factor for each lane, in polymul_reorder's order.
// `index` is that of the first lane. The others differ from it in the two lowest bits at most, so
// one row of the ROM serves all four. The inverse transform reads the same table backwards, and
// Falcon-512's table is the first half of Falcon-1024's.
module polymul_twiddles (
    input  logic                 clk,
    input  logic                 read,
    input  polymul::ring_t       ring,
    input  logic           [9:0] index,
    input  polymul::span_t       span,
    output polymul::row_t        twiddles
);
  localparam logic [8:0] FALCON_ROWS = 0, DILITHIUM_ROWS = 256, KYBER_ROWS = 384;

  function automatic logic [31:0] zeta(input logic [31:0] q, psi, input int bits, k);
    logic [63:0] power;
    power = 1;
    for (int i = 0; i < bits; i++) power = power * power % 64'(q) * (k[i] ? 64'(psi) : 1) % 64'(q);
    zeta = power[31:0];
  endfunction

  function automatic logic [63:0] narrow_row(input logic [31:0] q, psi, input int bits, row);
    narrow_row = {
      zeta(q, psi, bits, 4 * row + 3) << 16 | zeta(q, psi, bits, 4 * row + 2),
      zeta(q, psi, bits, 4 * row + 1) << 16 | zeta(q, psi, bits, 4 * row)
    };
  endfunction

  (* rom_style = "block" *) logic [63:0] rom[512];
  initial begin
    for (int row = 0; row < 256; row++)
      rom[32'(FALCON_ROWS)+row] = narrow_row(polymul::FALCON_Q, 7, 10, row);
    for (int row = 0; row < 128; row++)
      rom[32'(DILITHIUM_ROWS)+row] = {
        zeta(polymul::DILITHIUM_Q, 1753, 8, 2 * row + 1),
        zeta(polymul::DILITHIUM_Q, 1753, 8, 2 * row)
      };
    for (int row = 0; row < 32; row++)
      rom[32'(KYBER_ROWS)+row] = narrow_row(polymul::KYBER_Q, 17, 7, row);
  end

  polymul::row_t found;
  // For each lane, which quarter of the row it takes.
  logic [7:0] quarters;

  always_ff @(posedge clk)
    if (read) begin : look_up
      logic [8:0] address;
      case (ring)
        polymul::KYBER: address = KYBER_ROWS | {4'b0, index[6:2]};
        polymul::DILITHIUM: address = DILITHIUM_ROWS | {2'b0, index[7:1]};
        default: address = FALCON_ROWS | {1'b0, index[9:2]};
      endcase
      found <= rom[address];

      if (ring == polymul::DILITHIUM)
        quarters <= {4{index[0], 1'b0}} ^ (span == polymul::WORDS ? 8'b11_10_01_00 : 8'b01_00_01_00);
      else
        case (span)
          polymul::WORDS: quarters <= {4{index[1:0]}} ^ 8'b01_01_00_00;
          polymul::LANES: quarters <= {4{index[1:0]}} ^ 8'b11_01_10_00;
          default: quarters <= {4{index[1:0]}};
        endcase
    end

  for (genvar lane = 0; lane < 4; lane++) begin : lanes
    assign twiddles[16*lane+:16] = found[{quarters[2*lane+:2], 4'b0}+:16];
  end
endmodule
