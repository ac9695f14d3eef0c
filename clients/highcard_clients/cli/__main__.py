from highcard_clients.cli.main import main

main()
