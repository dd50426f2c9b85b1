// CV32E40P with no FPU and no PULP extensions. Its memories, in soc.cpp, answer in the next cycle.
module soc (
    input  logic        clk,
    input  logic        reset,
    output logic        fetch_valid,
    output logic [31:0] fetch_address,
    input  logic [31:0] fetched,
    output logic        data_valid,
    output logic [ 3:0] data_write_mask,
    output logic [31:0] data_address,
    output logic [31:0] data_written,
    input  logic [31:0] data_read,
    // The instruction that left the decode stage two cycles ago, expanded if it was compressed.
    output logic        retired,
    output logic [31:0] retired_pc,
    output logic [31:0] retired_instruction,
    output logic [31:0] retired_address,
    output logic [31:0] sp
);
  logic fetch_answered, data_answered, writes;
  logic [3:0] bytes;
  assign data_write_mask = writes ? bytes : 0;

  cv32e40p_core core (
      .clk_i(clk),
      .rst_ni(!reset),
      .pulp_clock_en_i(1'b1),
      .scan_cg_en_i(1'b0),
      .boot_addr_i(32'h8000_0000),
      .mtvec_addr_i(32'h8000_0000),
      .dm_halt_addr_i(0),
      .hart_id_i(0),
      .dm_exception_addr_i(0),
      .instr_req_o(fetch_valid),
      .instr_gnt_i(1'b1),
      .instr_rvalid_i(fetch_answered),
      .instr_addr_o(fetch_address),
      .instr_rdata_i(fetched),
      .data_req_o(data_valid),
      .data_gnt_i(1'b1),
      .data_rvalid_i(data_answered),
      .data_we_o(writes),
      .data_be_o(bytes),
      .data_addr_o(data_address),
      .data_wdata_o(data_written),
      .data_rdata_i(data_read),
      .apu_gnt_i(1'b0),
      .apu_rvalid_i(1'b0),
      .apu_result_i(0),
      .apu_flags_i(0),
      .irq_i(0),
      .debug_req_i(1'b0),
      .fetch_enable_i(1'b1)
  );

  // By then, sp holds what the instruction before has written to it.
  logic [96:0] decoded;
  assign sp = core.id_stage_i.register_file_i.mem[2];

  always_ff @(posedge clk) begin
    {fetch_answered, data_answered} <= reset ? 0 : {fetch_valid, data_valid};
    decoded <= {
      !reset && core.id_stage_i.minstret,
      core.pc_id,
      core.instr_rdata_id,
      core.id_stage_i.alu_operand_a + core.id_stage_i.alu_operand_b
    };
    {retired, retired_pc, retired_instruction, retired_address} <= decoded;
  end
endmodule

// The core leaves this cell to its user. Its clock stops only in sleep, which no image enters.
module cv32e40p_clock_gate (
    input  logic clk_i,
    input  logic en_i,
    input  logic scan_cg_en_i,
    output logic clk_o
);
  assign clk_o = clk_i;
endmodule
