// The bus slave: the control and status registers of driver/polymul_registers.h, and their checks.
module polymul_registers (
    input  logic                     clk,
    input  logic                     reset,
    input  logic                     bus_valid,
    input  logic                     bus_write,
    input  logic              [15:0] bus_address,
    input  logic              [ 3:0] bus_mask,
    input  logic              [31:0] bus_wdata,
    output logic              [31:0] bus_rdata,
    // The queue.
    output logic                     push,
    output polymul::command_t        command,
    output logic                     drop_waiting,
    input  logic              [ 5:0] pending,
    input  logic                     full,
    // The window.
    output logic                     window_read,
    output logic                     window_write,
    output polymul::ring_t           window_ring,
    output logic                     window_centred,
    input  polymul::word_t           window_word,
    input  logic                     out_of_range
);
  localparam logic [15:0] ID = 'h00, STATUS = 'h04, CONTROL = 'h08, ADDRESS = 'h0c;
  localparam logic [15:0] COMMAND = 'h10, FORMAT = 'h14, WINDOW = 'h4000;
  localparam logic [31:0] ID_VALUE = 'h504d5531;
  localparam logic [31:0] FORMAT_BITS = 'h0000_08f0, COMMAND_BITS = 'h07ff_ffff;

  // {qSel, nSel}
  function automatic logic is_ring(input logic [3:0] selectors);
    is_ring = selectors == 'h0 || selectors == 'hd || selectors == 'ha || selectors == 'hb;
  endfunction

  function automatic logic slots_exist(input logic [1:0] ring, input logic [4:0] first,
                                       input logic [2:0] last);
    slots_exist = (6'(first) + 6'(last)) >> 4'd11 - polymul::row_bits(ring) == 0;
  endfunction

  function automatic logic is_command(input logic [31:0] word, input logic aligned);
    logic one_d, all_d, all_a, all_b, no_d, no_a, no_b, fits;
    one_d = slots_exist(word[5:4], word[16:12], 0);
    all_d = slots_exist(word[5:4], word[16:12], word[10:8]);
    all_a = slots_exist(word[5:4], word[21:17], word[10:8]);
    all_b = slots_exist(word[5:4], word[26:22], word[10:8]);
    {no_d, no_a, no_b} = {word[16:12] == 0, word[21:17] == 0, word[26:22] == 0};
    case (word[3:0])
      polymul::MODE_NTT, polymul::MODE_INTT: fits = all_d && all_a && no_b;
      polymul::MODE_PWM, polymul::MODE_PWM_ADD, polymul::MODE_POLYMUL:
      fits = one_d && all_a && all_b;
      polymul::MODE_ADD, polymul::MODE_SUB: fits = all_d && all_a && all_b;
      polymul::MODE_LOAD: fits = all_d && no_a && no_b && aligned;
      polymul::MODE_STORE: fits = no_d && all_a && no_b && aligned;
      default: fits = 0;
    endcase
    is_command = fits && is_ring(word[7:4]) && (word & ~COMMAND_BITS) == 0;
  endfunction

  logic [31:0] address, answer;
  logic [3:0] errors;
  logic from_window, set_address, set_format, bad_command, overflow, bad_access;

  // The fields in the order of command_t. qSel follows from nSel.
  assign command = {address[31:2], bus_wdata[26:8], bus_wdata[5:0]};
  assign bus_rdata = from_window ? window_word : answer;

  always_comb begin
    {push, drop_waiting, window_read, window_write, set_address, set_format} = 0;
    {bad_command, overflow, bad_access} = 0;
    if (bus_valid) begin
      if (bus_address[1:0] != 0 || bus_write && bus_mask != 4'hf) bad_access = 1;
      else if (bus_address[15:14] == WINDOW[15:14]) begin
        if (pending != 0) bad_access = 1;
        else {window_read, window_write} = {!bus_write, bus_write};
      end else if (!bus_write) bad_access = bus_address != ID && bus_address != STATUS;
      else
        case (bus_address)
          CONTROL: drop_waiting = bus_wdata[0];
          ADDRESS: set_address = 1;
          COMMAND: begin
            bad_command = !is_command(bus_wdata, address[1:0] == 0);
            overflow = full;
            push = !bad_command && !overflow;
          end
          FORMAT: begin
            set_format  = is_ring(bus_wdata[7:4]) && (bus_wdata & ~FORMAT_BITS) == 0;
            bad_command = !set_format;
          end
          default: bad_access = 1;
        endcase
    end
  end

  always_ff @(posedge clk) begin
    if (bus_valid) begin
      from_window <= window_read;
      case (bus_address)
        ID: answer <= ID_VALUE;
        STATUS: answer <= {20'b0, errors, 2'b0, pending};
        default: answer <= 0;
      endcase
    end
    if (set_address) address <= bus_wdata;
    if (set_format) {window_centred, window_ring} <= {bus_wdata[11], bus_wdata[5:4]};
    errors <= (drop_waiting ? 4'b0 : errors) | {out_of_range, bad_access, overflow, bad_command};

    if (reset) {address, errors, window_centred, window_ring} <= 0;
  end
endmodule
