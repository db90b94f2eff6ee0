from lexbuild.cli import main

main()
