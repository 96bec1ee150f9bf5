from callsift.cli import run_program

run_program()
