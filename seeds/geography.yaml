# Countries, cities, rivers, mountains, islands and lakes, and where they lie.
categories:
  place: {}
  country:
    labels: [country, nation]
    parents: [place]
    overlaps: [island]
    seeds: [Japan, Italy, Spain, India, Kenya, Peru, Sweden, Poland, Thailand, Nigeria, Argentina, Portugal]
    negatives: [Europe, Asia, Africa]
  city:
    labels: [city, town]
    parents: [place]
    seeds: [Tokyo, Madrid, Nairobi, Mumbai, Toronto, Vienna, Istanbul, Melbourne, Seattle, Lyon, Shanghai,
            Milan]
  river:
    parents: [place]
    seeds: [Danube, Rhine, Volga, Ganges, Seine, Mekong, Zambezi, Elbe, Loire, Orinoco, Vistula, Tiber]
  mountain:
    labels: [mountain, peak]
    parents: [place]
    seeds: [Mount Everest, Kilimanjaro, Mont Blanc, Matterhorn, Mount Fuji, Aconcagua, Ben Nevis,
            Mount Rainier, Mount Whitney, Annapurna, Mount Etna]
  island:
    parents: [place]
    seeds: [Sicily, Borneo, Crete, Sumatra, Corsica, Honshu, Sardinia, Tahiti, Bali, Luzon, Baffin Island]
  lake:
    parents: [place]
    seeds: [Lake Superior, Lake Victoria, Lake Baikal, Lake Titicaca, Lake Geneva, Lake Erie,
            Lake Tanganyika, Loch Ness, Lake Huron, Lake Constance]
relations:
  city_in_country:
    domain: city
    range: country
    functional: true
    seeds:
      - [Osaka, Japan]
      - [Milan, Italy]
      - [Seville, Spain]
      - [Mumbai, India]
      - [Mombasa, Kenya]
      - [Lyon, France]
      - [Toronto, Canada]
      - [Melbourne, Australia]
      - [Shanghai, China]
      - [Munich, Germany]
      - [Istanbul, Turkey]
      - [Gothenburg, Sweden]
  capital_of:
    domain: city
    range: country
    parents: [city_in_country]
    functional: true
    seeds:
      - [Tokyo, Japan]
      - [Madrid, Spain]
      - [Nairobi, Kenya]
      - [Lima, Peru]
      - [Stockholm, Sweden]
      - [Warsaw, Poland]
      - [Bangkok, Thailand]
      - [Lisbon, Portugal]
      - [Vienna, Austria]
      - [Buenos Aires, Argentina]
      - [Oslo, Norway]
  flows_through:
    domain: river
    range: city
    seeds:
      - [Danube, Vienna]
      - [Danube, Budapest]
      - [Seine, Paris]
      - [Rhine, Cologne]
      - [Tiber, Rome]
      - [Vistula, Warsaw]
      - [Elbe, Dresden]
      - [Ganges, Varanasi]
      - [Arno, Florence]
      - [Tagus, Lisbon]
  borders:
    domain: country
    range: country
    symmetric: true
    seeds:
      - [Spain, Portugal]
      - [Sweden, Norway]
      - [India, Nepal]
      - [Peru, Bolivia]
      - [Kenya, Tanzania]
      - [Poland, Germany]
      - [Thailand, Laos]
      - [Argentina, Chile]
      - [Italy, Switzerland]
      - [Nigeria, Cameroon]
