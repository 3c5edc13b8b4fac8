from gamelearn.cli.main import main

main()
