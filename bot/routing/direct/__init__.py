"""The direct path: a question that says what one of a skill's examples says, and no more, needs no model.

`lexicon` and `tokens` cut a question into words and values, `grammar` reads a skill's examples the same way,
`matching` compares the two, and `follow_ups` changes the last call.
"""
