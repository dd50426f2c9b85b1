// The slots: two banks, each of which reads one row and writes one row in a cycle.
//
// A row lives in the bank given by the parity of its number. The two rows of a butterfly differ in
// one bit, so they never share a bank. Hence a port names row x and the bit in which y differs.
// What was read stays on read_x and read_y from the next cycle until the next read.
module polymul_memory (
    input  logic                       clk,
    input  logic                       read,
    input  polymul::row_number_t       read_row,
    input  logic                 [2:0] read_row_bit,
    output polymul::row_t              read_x,
    output polymul::row_t              read_y,
    input  logic                 [3:0] write,          // a bit for each word of {y, x}
    input  polymul::row_number_t       write_row,
    input  logic                 [2:0] write_row_bit,
    input  polymul::row_t              write_x,
    input  polymul::row_t              write_y
);
  // Of the two rows, the place of the one in `bank`. Rows 2i and 2i + 1 are at place i.
  function automatic logic [9:0] place(input logic bank, input logic [10:0] x,
                                       input logic [2:0] row_bit);
    place = 10'((^x == bank ? x : x ^ 11'b1 << row_bit) >> 1);
  endfunction

  logic x_bank;
  always_ff @(posedge clk) if (read) x_bank <= ^read_row;

  for (genvar half = 0; half < 2; half++) begin : halves
    for (genvar bank = 0; bank < 2; bank++) begin : banks
      // Nothing uses a word that is read in the cycle of its write.
      (* no_rw_check *) logic [31:0] words[1024];
      logic [31:0] found;

      always_ff @(posedge clk) if (read) found <= words[place(1'(bank), read_row, read_row_bit)];

      always_ff @(posedge clk)
        if (write != 0) begin : store
          logic holds_x;
          logic [9:0] at;  // a call in the index on the left of <= crashes Verilator 5.032
          holds_x = ^write_row == 1'(bank);
          at = place(1'(bank), write_row, write_row_bit);
          if (holds_x ? write[half] : write[2+half])
            words[at] <= holds_x ? write_x[32*half+:32] : write_y[32*half+:32];
        end
    end

    assign read_x[32*half+:32] = x_bank ? banks[1].found : banks[0].found;
    assign read_y[32*half+:32] = x_bank ? banks[0].found : banks[1].found;
  end
endmodule
