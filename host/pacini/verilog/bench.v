// Streams the frames in, and compares every hop's sums with the firmware's.
module `BENCH;
  localparam FRAMES = `HOPS * `HOP_FRAMES, WORDS = 2 * `MODULES;
  localparam PATIENCE = 16 * `HOP_FRAMES + 100;  // A hop must end within this many clocks.
  localparam [15:0] STATUS = `STATUS, SUMS = `SUMS;

  reg [16*`CHANNELS-1:0] frames[0:FRAMES-1];
  reg [47:0] writes[0:`HOPS*`WRITES-1];  // These addresses and words are each hop's setting.
  reg [31:0] sums[0:`HOPS*WORDS-1];

  reg clk = 0, rst = 1, streaming = 0, write = 0;
  reg [15:0] address = 0;
  reg [31:0] write_data = 0;
  wire [31:0] read_data;
  wire ready, done;
  integer sent = 0, hop, word, waited, wrong = 0;
  wire valid = streaming && sent < FRAMES;

  `BANK bank (
      .clk(clk), .rst(rst),
      .frames__payload(valid ? frames[sent] : {16 * `CHANNELS{1'b0}}),
      .frames__valid(valid), .frames__ready(ready),
      .address(address), .write(write), .write_data(write_data), .read_data(read_data),
      .done(done)
  );

  always #5 clk = !clk;
  always @(posedge clk) if (valid && ready) sent <= sent + 1;

  task put(input [47:0] address_and_word);
    begin
      {address, write_data} = address_and_word;
      write = 1;
      @(negedge clk) write = 0;
    end
  endtask

  task prepare(input integer for_hop);
    integer n;
    if (for_hop < `HOPS) for (n = 0; n < `WRITES; n = n + 1) put(writes[for_hop*`WRITES+n]);
  endtask

  initial begin
    $readmemh(`FRAMES_FILE, frames);
    $readmemh(`WRITES_FILE, writes);
    $readmemh(`SUMS_FILE, sums);
    if (^{frames[FRAMES-1], writes[`HOPS*`WRITES-1], sums[`HOPS*WORDS-1]} === 1'bx)
      $fatal(1, "FAIL: the vectors are missing or short. Run this in their folder.");
    if ($test$plusargs("waves")) $dumpvars(0, bank);
    repeat (2) @(negedge clk);
    rst = 0;
    prepare(1);
    streaming = 1;
    for (hop = 0; hop < `HOPS; hop = hop + 1) begin
      for (waited = 0; done !== 1; waited = waited + 1) begin
        if (waited > PATIENCE) $fatal(1, "FAIL: hop %0d never ended", hop);
        @(negedge clk);
      end
      for (word = 0; word < WORDS; word = word + 1) begin
        address = SUMS + word;
        @(negedge clk);
        if (read_data !== sums[hop*WORDS+word]) begin
          $display("hop %0d, module %0d, word %0d: %0d, where the firmware has %0d", hop, word / 2,
                   word % 2, read_data, sums[hop*WORDS+word]);
          wrong = wrong + 1;
        end
      end
      prepare(hop + 2);  // Hop + 1 has already latched its setting.
      put({STATUS, 32'd1});
    end
    if (wrong) $fatal(1, "FAIL: %0d words differ", wrong);
    $display("PASS: %0d sums equal the firmware's", `HOPS * `MODULES);
    $finish;
  end
endmodule
