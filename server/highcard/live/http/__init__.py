"""The port: HTTP by Starlette on uvicorn, and the upgrade to a websocket."""
