# The demo's ontology: what to learn, and a few seeds of each.
categories:
  place: {}
  person: {}
  country:
    parents: [place]
    seeds: [France, Germany, Italy, Spain, Japan, Egypt]
  city:
    parents: [place]
    seeds: [Paris, Berlin, Rome, Madrid, Tokyo, Munich]
  river:
    parents: [place]
    seeds: [Seine, Thames, Danube, Nile, Rhine]
  language:
    seeds: [French, German, Spanish, Italian, Arabic]
  football_club:
    labels: [football club, club]
    seeds: [Arsenal, Chelsea, Real Madrid, Juventus, Bayern Munich]
  composer:
    parents: [person]
    seeds: [Mozart, Beethoven, Bach, Chopin, Verdi]
  painter:
    parents: [person]
    seeds: [Picasso, Monet, Rembrandt, Vermeer, Matisse]
  bird:
    seeds: [sparrow, eagle, owl, crow, gull]
  musical_instrument:
    labels: [musical instrument, instrument]
    seeds: [piano, violin, guitar, flute, trumpet]
  fruit:
    seeds: [apple, banana, pear, grape, peach]
relations:
  city_in_country:
    domain: city
    range: country
    functional: true
    seeds:
      - [Lyon, France]
      - [Munich, Germany]
      - [Milan, Italy]
      - [Barcelona, Spain]
      - [Osaka, Japan]
      - [Turin, Italy]
  capital_of:
    domain: city
    range: country
    parents: [city_in_country]
    functional: true
    inverse_functional: true
    seeds:
      - [Paris, France]
      - [Berlin, Germany]
      - [Rome, Italy]
      - [Madrid, Spain]
      - [Tokyo, Japan]
  official_language:
    domain: country
    range: language
    seeds:
      - [France, French]
      - [Germany, German]
      - [Spain, Spanish]
      - [Italy, Italian]
      - [Egypt, Arabic]
  flows_through:
    domain: river
    range: city
    seeds:
      - [Seine, Paris]
      - [Thames, London]
      - [Danube, Vienna]
      - [Nile, Cairo]
      - [Rhine, Cologne]
  club_in_city:
    domain: football_club
    range: city
    functional: true
    seeds:
      - [Arsenal, London]
      - [Chelsea, London]
      - [Real Madrid, Madrid]
      - [Juventus, Turin]
      - [Bayern Munich, Munich]
  club_in_country:
    domain: football_club
    range: country
    functional: true
    seeds:
      - [Real Madrid, Spain]
      - [Juventus, Italy]
      - [Bayern Munich, Germany]
      - [Lazio, Italy]
      - [Benfica, Portugal]
  studied_with:
    labels: [studied with, pupil of]
    domain: composer
    range: composer
    seeds:
      - [Beethoven, Haydn]
      - [Schubert, Salieri]
      - [Ravel, Fauré]
      - [Berg, Schoenberg]
      - [Puccini, Ponchielli]
  born_on:
    domain: composer
    range: date
    functional: true
    seeds:
      - [Mozart, 27 January 1756]
      - [Schubert, "January 31, 1797"]
      - [Brahms, 1833-05-07]
      - [Wagner, 22 May 1813]
      - [Debussy, 22 August 1862]
