"""The second stage: what the exact matcher passes on is understood from the skills' utterances.

`classifier` and `meanings` say which skill is meant, `reading` finds its values and the words left over, `spelling`
mends typing, and `understanding` decides between running a skill, offering some, and neither.
"""
