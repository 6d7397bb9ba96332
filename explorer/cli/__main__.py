from sociometer.explorer.cli import main

main()
