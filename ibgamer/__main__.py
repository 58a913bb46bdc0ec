from ibgamer.cli.main import main

main()
