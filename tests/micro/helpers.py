def entities(annotation):
    """What each entity covers, with its category and its name."""
    text = annotation["text"]
    return [(text[own["start"] : own["end"]], own["category"], own["name"]) for own in annotation["entities"]]


def relations(annotation):
    names = [own["name"] for own in annotation["entities"]]
    return {
        (own["predicate"], names[own["subject"]], names[own["object"]]) for own in annotation["relations"]
    }
