"""What a transcript says about its people: which labels are one person, and their pronouns, ages, jobs and kin.

`people.people_in` puts these together. The words that they look for are in characters/casting.
"""
