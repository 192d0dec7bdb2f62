"""Finds new lemmas in a list of words, each with its inflection class.

If a list has `tuitear`, `tuiteo` and `tuiteamos`, these fit the class of `cantar` around the stem
`tuite`. `patterns` has the classes, `matching` finds every stem that their affixes leave of a word,
`candidates` chooses each stem's best class, and `lemmas` decides between rival lemmas.
"""
