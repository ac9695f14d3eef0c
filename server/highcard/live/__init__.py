"""Tables, clocks, fan-out and the websocket server."""
