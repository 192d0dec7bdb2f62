from fst_analogy.cli import main

main()
