"""What a share link and the default report show.

They show a snapshot: the study's recordings at one moment. Each figure is computed from all of those, as the
researcher's is, and is withheld if it could single out a few people together with what was published before.

    snapshots   which moment is shown, and when it advances
    audit       the test that every figure must pass, and people's pseudonyms in it
    results     the figures of the Results page, with its maps
    seconds     those of its section on attentive seconds
    keywords    those of the Keywords page
    auctions    those of the Auctions page
"""
