from signwire_cli.main import main

main()
