// Runs LOAD and STORE, at one word in each cycle that the RAM grants.
//
// A store reads a word ahead. The memory holds what it last read, so a stall needs no buffer.
module polymul_dma (
    input  logic                     clk,
    input  logic                     reset,
    input  logic                     start,
    input  polymul::command_t        command,
    output logic                     done,
    // To the slots, by word number.
    output logic                     read,
    output logic                     write,
    output logic              [11:0] word,
    // To the RAM.
    output logic                     dma_valid,
    output logic                     dma_write,
    output logic              [31:0] dma_address,
    input  logic                     dma_ready,
    input  logic                     dma_rvalid
);
  wire unused_fields = |{command.b, command.centred};

  logic loading, first_read;
  logic [12:0] to_request;

  wire granted = dma_valid && dma_ready;
  assign read  = first_read || granted && dma_write;
  assign write = loading && dma_rvalid;
  assign done  = dma_write ? granted && to_request == 1 : write && !dma_valid;

  always_ff @(posedge clk) begin
    first_read <= 0;
    if (start) begin : begin_transfer
      logic store;
      store = command.mode == polymul::MODE_STORE;
      {dma_write, first_read} <= {2{store}};
      {dma_valid, loading} <= {2{!store}};
      dma_address <= {command.word_address, 2'b0};
      word <= {polymul::first_row(command.ring, store ? command.a : command.d), 1'b0};
      to_request <= (13'(command.last) + 13'd1) << polymul::row_bits(command.ring) + 4'd1;
    end else begin
      if (first_read) dma_valid <= 1;
      if (read || write) word <= word + 1;
      if (granted) begin
        dma_address <= dma_address + 4;
        to_request  <= to_request - 1;
        if (to_request == 1) dma_valid <= 0;
      end
      if (done) loading <= 0;
    end

    if (reset) {dma_valid, dma_write, loading, first_read} <= 0;
  end
endmodule
