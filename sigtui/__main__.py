from sigtui.cli.app import main

main()
