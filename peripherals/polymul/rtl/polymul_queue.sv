// The commands that are waiting, and the one that is running. `start` is high in the first cycle
// in which `running` holds a command, and `running` stays as it is until `done`.
module polymul_queue (
    input  logic                    clk,
    input  logic                    reset,
    input  logic                    push,
    input  polymul::command_t       pushed,
    input  logic                    drop_waiting,
    input  logic                    done,
    output logic                    start,
    output polymul::command_t       running,
    output logic              [5:0] pending,
    output logic                    full
);
  localparam int DEPTH = 32;

  logic [$bits(pushed)-1:0] waiting[DEPTH];
  logic [5:0] head, tail;
  logic active;

  assign pending = tail - head + 6'(active);
  assign full = pending == 6'(DEPTH);

  always_ff @(posedge clk) begin
    if (push) begin
      waiting[tail[4:0]] <= pushed;
      tail <= tail + 1;
    end

    start <= 0;
    if (done) active <= 0;
    if (drop_waiting) head <= tail;
    else if (head != tail && (done || !active)) begin
      running <= waiting[head[4:0]];
      head <= head + 1;
      {start, active} <= 2'b11;
    end

    if (reset) {head, tail, start, active} <= 0;
  end
endmodule
