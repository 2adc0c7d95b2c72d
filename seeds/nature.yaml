# Animals, plants and minerals, and what eats what.
categories:
  animal: {}
  plant: {}
  mammal:
    parents: [animal]
    seeds: [lion, wolf, otter, deer, whale, fox, squirrel, leopard, beaver, kangaroo, camel, badger]
  bird:
    parents: [animal]
    seeds: [eagle, owl, sparrow, heron, parrot, falcon, gull, crow, pigeon, finch, stork, hummingbird]
  fish:
    parents: [animal]
    seeds: [salmon, trout, cod, herring, tuna, carp, shark, eel, mackerel, catfish, sardine]
  reptile:
    parents: [animal]
    seeds: [crocodile, lizard, snake, turtle, alligator, gecko, iguana, tortoise, cobra, chameleon]
  insect:
    parents: [animal]
    seeds: [ant, bee, beetle, butterfly, moth, wasp, termite, mosquito, dragonfly, grasshopper, aphid]
  tree:
    parents: [plant]
    seeds: [oak, pine, birch, maple, willow, beech, spruce, elm, cedar, poplar, eucalyptus]
  flower:
    parents: [plant]
    seeds: [tulip, orchid, lily, daisy, daffodil, sunflower, poppy, carnation, chrysanthemum, peony]
  mineral:
    seeds: [quartz, feldspar, mica, calcite, gypsum, pyrite, hematite, olivine, talc, magnetite, fluorite]
relations:
  preys_on:
    domain: animal
    range: animal
    seeds:
      - [lion, zebra]
      - [wolf, deer]
      - [fox, rabbit]
      - [owl, mouse]
      - [falcon, pigeon]
      - [shark, seal]
      - [otter, trout]
      - [leopard, antelope]
      - [anteater, termite]
      - [cod, herring]
      - [dragonfly, mosquito]
    patterns: [_1 prey on _2, _1 hunt _2]
