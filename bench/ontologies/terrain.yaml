# Rivers and mountains. The seeds and labels are model-written.
categories:
  water: {}
  river:
    parents: [water]
    seeds: [Danube, Rhine, Nile, Thames, Volga, Missouri River, Ganges, Elbe, Loire, Mekong]
  sea:
    parents: [water]
    labels: [sea, ocean, gulf, bay, lake]
    seeds: [Black Sea, North Sea, Mediterranean Sea, Atlantic Ocean, Caspian Sea, Gulf of Mexico, Bay of Bengal, Lake Erie, Baltic Sea, Pacific Ocean]
  mountain:
    labels: [mountain, peak, volcano]
    seeds: [Mount Everest, Mont Blanc, Kilimanjaro, K2, Matterhorn, Ben Nevis, Mount Fuji, Aconcagua, Mount Etna, Mount Rainier]
  place:
    labels: [place, city, town, country, region, state]
    seeds: [Vienna, Germany, Tibet, Montana, Cologne, Egypt, Scotland, Basel, Nepal, Tuscany]
relations:
  flows_into:
    labels: [flows into, empties into, tributary of]
    domain: river
    range: water
    functional: true
    seeds: [[Danube, Black Sea], [Rhine, North Sea], [Nile, Mediterranean Sea], [Volga, Caspian Sea], [Missouri River, Mississippi River],
            [Ganges, Bay of Bengal], [Elbe, North Sea], [Moselle, Rhine], [Vistula, Baltic Sea], [Ohio River, Mississippi River]]
  flows_through:
    domain: river
    range: place
    seeds: [[Danube, Vienna], [Rhine, Cologne], [Thames, London], [Seine, Paris], [Nile, Egypt], [Tiber, Rome], [Elbe, Dresden], [Vistula, Warsaw],
            [Mekong, Laos], [Arno, Florence]]
  rises_in:
    labels: [rises in, originates in]
    domain: river
    range: place
    seeds: [[Danube, Germany], [Rhine, Switzerland], [Thames, Gloucestershire], [Elbe, Czech Republic], [Missouri River, Montana], [Mekong, Tibet],
            [Mississippi River, Minnesota], [Rio Grande, Colorado], [Euphrates, Turkey], [Indus River, Tibet]]
  stands_in:
    labels: [mountain in, peak in, volcano in, highest point in]
    domain: mountain
    range: place
    seeds: [[Ben Nevis, Scotland], [Mount Fuji, Japan], [Kilimanjaro, Tanzania], [Aconcagua, Argentina], [Mount Etna, Sicily], [Mount Rainier, Washington],
            [Mount Everest, Nepal], [Zugspitze, Germany], [Snowdon, Wales], [Mount Kosciuszko, Australia]]
  elevation:
    labels: [elevation, height, highest point]
    domain: mountain
    range: quantity
    seeds: [[Mount Everest, "8,848 m"], [Kilimanjaro, "5,895 m"], [Mount Fuji, "3,776 m"], [Zugspitze, "2,963 m"], [Ben Nevis, "1,344 m"], [K2, "8,611 m"],
            [Mount Kenya, "5,199 m"], [Mount Ararat, "5,137 m"]]
  population:
    domain: place
    range: number
    seeds: [[Germany, "80,159,662"], [Egypt, "104,124,440"], [Nepal, "30,327,877"], [Japan, "125,507,472"], [France, "67,848,156"]]
