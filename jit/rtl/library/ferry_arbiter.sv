// Passes on one request a cycle from several clients, the lowest first, through a register.
module ferry_arbiter #(
    parameter int CLIENTS = 2,
    parameter int BITS = 8
) (
    input logic clock,
    input logic reset,

    input  logic [     CLIENTS-1:0] client_valid,
    output logic [     CLIENTS-1:0] client_ready,
    input  logic [CLIENTS*BITS-1:0] client_request,

    output logic            valid,
    input  logic            ready,
    output logic [BITS-1:0] request
);
  logic has_room;
  assign has_room = !valid || ready;
  assign client_ready = has_room ? client_valid & -client_valid : '0;

  always_ff @(posedge clock) begin
    if (has_room) valid <= client_valid != 0;
    for (int client = 0; client < CLIENTS; client++) begin
      if (client_ready[client]) request <= client_request[client*BITS+:BITS];
    end
    if (reset) valid <= 1'b0;
  end
endmodule
