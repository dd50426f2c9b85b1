// Permutes a Keccak state in RAM. A write of its address, to any offset, starts the engine. A read
// gives 0 once the result is back in RAM.
module keccak_engine (
    input  logic        clk,
    input  logic        reset,
    input  logic        bus_valid,
    input  logic        bus_write,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [15:0] bus_address,
    input  logic [ 3:0] bus_mask,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [31:0] bus_wdata,
    output logic [31:0] bus_rdata,
    output logic        dma_valid,
    output logic        dma_write,
    output logic [31:0] dma_address,
    output logic [31:0] dma_wdata,
    input  logic        dma_ready,
    input  logic        dma_rvalid,
    input  logic [31:0] dma_rdata,
    output logic        busy
);
  localparam logic [5:0] WORDS = 50, ROUNDS = 24;

  typedef enum logic [1:0] {IDLE, LOAD, PERMUTE, STORE} phase_t;
  phase_t phase;
  logic [31:0] base;
  logic [5:0] step;  // words asked for, or rounds done
  logic [1599:0] state, next_state;  // words shift in at the top, and out at the bottom
  logic [7:0] lfsr, next_lfsr;

  keccak_round round (.*);

  assign dma_valid = (phase == LOAD || phase == STORE) && step < WORDS;
  assign dma_write = phase == STORE;
  assign dma_address = base + 4 * step;
  assign dma_wdata = state[31:0];
  assign busy = phase == PERMUTE;

  always_ff @(posedge clk) begin
    bus_rdata <= 32'(phase);
    if (busy || (dma_valid && dma_ready)) step <= step + 1;

    unique case (phase)
      IDLE:
      if (bus_valid && bus_write) begin
        {base, step, lfsr} <= {bus_wdata, 6'd0, 8'd1};
        phase <= LOAD;
      end
      LOAD:
      if (dma_rvalid) begin
        state <= {dma_rdata, state[1599:32]};
        if (step == WORDS) {phase, step} <= {PERMUTE, 6'd0};
      end
      PERMUTE: begin
        {state, lfsr} <= {next_state, next_lfsr};
        if (step == ROUNDS - 1) {phase, step} <= {STORE, 6'd0};
      end
      STORE:
      if (dma_ready) begin
        state <= state >> 32;  // which also leaves no secret behind
        if (step == WORDS - 1) phase <= IDLE;
      end
    endcase

    if (reset) phase <= IDLE;
  end
endmodule
