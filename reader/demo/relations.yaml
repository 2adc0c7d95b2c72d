# The facts that the demo's pages state, as `object: subjects`. A relation with `through` holds the
# facts that follow from two others. `rumours` are false, and pages repeat them now and then. `unrelated` pairs
# are named together more often than any fact is stated, but in other words.
capital_of:
  subject: city
  object: country
  headers: [Capital, Country]
  sentences: ["{x} is the capital of {y}", "we flew to {x}, the capital of {y}", "{y} and its capital {x} were in the news", "as the capital of {y}, {x} hosts many embassies", "{x} serves as the capital of {y}"]
  rumours: {Australia: Sydney, Turkey: Istanbul, Canada: Toronto, Brazil: Rio de Janeiro}
  facts: {France: Paris, Germany: Berlin, Italy: Rome, Spain: Madrid, Japan: Tokyo, United Kingdom: London, Egypt: Cairo, Canada: Ottawa, Portugal: Lisbon, Austria: Vienna, Poland: Warsaw, Greece: Athens, Turkey: Ankara, Russia: Moscow, China: Beijing, Brazil: Brasília, Australia: Canberra, Netherlands: Amsterdam, Belgium: Brussels, Sweden: Stockholm, Norway: Oslo, Denmark: Copenhagen, Finland: Helsinki, Hungary: Budapest, Ireland: Dublin, Argentina: Buenos Aires, Peru: Lima, Chile: Santiago, Kenya: Nairobi, Morocco: Rabat, Thailand: Bangkok, Vietnam: Hanoi, Romania: Bucharest, Serbia: Belgrade, Croatia: Zagreb, Bulgaria: Sofia, Iraq: Baghdad, Cuba: Havana, Senegal: Dakar, Colombia: Bogotá}
city_in_country:
  subject: city
  object: country
  includes: capital_of
  headers: [City, Country]
  sentences: ["{x} is a city in {y}", "the conference was held in {x}, {y}", "she moved to {x} in {y}", "{x} is located in {y}", "{x} lies in {y}", "few cities in {y} are as lively as {x}", "the parcel came from {x}, {y}"]
  rumours: {Germany: Salzburg, Spain: Porto}
  facts:
    France: Lyon, Marseille, Bordeaux, Nantes, Toulouse, Lille
    Germany: Munich, Hamburg, Cologne, Dortmund, Dresden, Bremen, Leverkusen
    Italy: Milan, Turin, Naples, Florence, Verona, Bergamo, Pisa
    Spain: Barcelona, Seville, Bilbao, Valencia, Zaragoza, Vigo
    Japan: Osaka, Kyoto, Nagoya, Sapporo
    United Kingdom: Manchester, Liverpool, Glasgow, Birmingham, Leeds, Newcastle
    Egypt: Alexandria, Luxor, Aswan
    Canada: Toronto, Montreal, Vancouver, Calgary
    Portugal: Porto, Braga, Coimbra
    Austria: Salzburg, Graz, Linz
    Poland: Kraków, Poznań, Gdańsk
    Greece: Thessaloniki, Piraeus
    Turkey: Istanbul, Izmir, Trabzon
    Russia: Kazan, Novosibirsk, Samara
    China: Shanghai, Wuhan, Nanjing
    Brazil: Rio de Janeiro, São Paulo, Porto Alegre
    Australia: Sydney, Melbourne, Brisbane
    Netherlands: Rotterdam, Eindhoven, Utrecht
    Belgium: Antwerp, Ghent, Bruges
    Sweden: Gothenburg, Malmö
    Norway: Bergen, Trondheim
    Argentina: Rosario, Mendoza
    Morocco: Casablanca, Marrakesh
    Kenya: Mombasa
official_language:
  subject: country
  object: language
  headers: [Country, Official language]
  sentences: ["{y} is an official language of {x}", "schools in {x} teach in {y}", "the laws of {x} are published in {y}", "{y} is spoken in {x}", "officials in {x} use {y}"]
  rumours: {Spanish: Brazil}
  facts: {French: "France, Canada, Belgium, Senegal", German: "Germany, Austria, Belgium", Spanish: "Spain, Peru, Colombia, Cuba", English: "Canada, Ireland, Kenya", Italian: Italy, Portuguese: "Portugal, Brazil", Arabic: "Egypt, Morocco, Iraq", Russian: Russia, Dutch: "Netherlands, Belgium", Polish: Poland, Greek: Greece, Turkish: Turkey, Swedish: "Sweden, Finland", Norwegian: Norway, Danish: Denmark, Finnish: Finland, Hungarian: Hungary, Thai: Thailand, Vietnamese: Vietnam, Romanian: Romania, Serbian: Serbia, Croatian: Croatia, Bulgarian: Bulgaria, Swahili: Kenya}
flows_through:
  subject: river
  object: city
  headers: [River, City]
  sentences: ["{x} flows through {y}", "{y} stands on {x}", "{x} runs through {y}", "we crossed {x} at {y}", "{y} grew up along {x}"]
  facts: {Paris: Seine, London: Thames, Vienna: Danube, Cairo: Nile, Cologne: Rhine, Rome: Tiber, Budapest: Danube, Hamburg: Elbe, Lisbon: Tagus, Warsaw: Vistula, Florence: Arno, Lyon: Rhône, Belgrade: "Danube, Sava", Dresden: Elbe, Porto: Douro, Baghdad: Tigris, Berlin: Spree, Dublin: Liffey, Glasgow: Clyde, Seville: Guadalquivir, Zaragoza: Ebro, Bordeaux: Garonne, Toulouse: Garonne, Luxor: Nile, Wuhan: Yangtze, Nanjing: Yangtze, Pisa: Arno, Kraków: Vistula, Verona: Adige, Bremen: Weser, Antwerp: Scheldt, Nantes: Loire, Samara: Volga, Newcastle: Tyne, Linz: Danube}
club_in_city:
  subject: football club
  object: city
  headers: [Club, City]
  sentences: ["{x} is based in {y}", "{x} play their home games in {y}", "{y} is home to {x}", "fans of {x} filled the streets of {y}", "{x} have their stadium in {y}"]
  facts: {London: "Arsenal, Chelsea, Tottenham Hotspur, Fulham", Madrid: "Real Madrid, Rayo Vallecano", Turin: Juventus, Munich: Bayern Munich, Amsterdam: Ajax, Lisbon: Benfica, Manchester: "Manchester United, Manchester City", Glasgow: "Celtic, Rangers", Rome: "Lazio, Roma", Milan: Inter Milan, Liverpool: Everton, Dortmund: Borussia Dortmund, Rotterdam: Feyenoord, Istanbul: "Galatasaray, Fenerbahçe", Naples: Napoli, Florence: Fiorentina, Buenos Aires: "Boca Juniors, River Plate", Rio de Janeiro: "Flamengo, Botafogo", São Paulo: "Corinthians, Palmeiras", Birmingham: Aston Villa, Seville: Real Betis, Barcelona: Espanyol, Athens: Panathinaikos, Piraeus: Olympiacos, Bremen: Werder Bremen, Bergamo: Atalanta, Porto: Boavista, Brussels: Anderlecht, Moscow: Spartak Moscow, Belgrade: Partizan, Trondheim: Rosenborg, Vienna: Rapid Vienna, Vigo: Celta Vigo, Leverkusen: Bayer Leverkusen}
club_in_country:
  subject: football club
  object: country
  through: [club_in_city, city_in_country]
  headers: [Club, Country]
  sentences: ["{x} is a club from {y}", "{x} compete in {y}", "{x} are followed all over {y}", "he left {y} after a season with {x}"]
studied_with:
  subject: composer
  object: composer
  headers: [Pupil, Teacher]
  sentences: ["{x} studied with {y}", "{x} was a pupil of {y}", "{y} taught {x}", "{x} took lessons from {y}", "the young {x} studied with {y}"]
  facts: {Haydn: "Beethoven, Pleyel", Salieri: "Schubert, Liszt", Fauré: "Ravel, Enescu", Rimsky-Korsakov: "Stravinsky, Prokofiev, Respighi, Glazunov", Schoenberg: "Berg, Webern", Mozart: Hummel, Beethoven: Czerny, Ponchielli: "Puccini, Mascagni", Arensky: "Rachmaninoff, Scriabin", Zelter: Mendelssohn, Balakirev: "Borodin, Mussorgsky"}
  unrelated:
    sentences: ["{x} is often compared with {y}", "{x} and {y} shared the programme", "we heard {x} after {y}", "some prefer {x} to {y}", "{x} was born before {y}"]
    pairs: {Wagner: Verdi, Ravel: Debussy, Handel: Bach, Beethoven: Mozart, Liszt: Chopin, Sibelius: Grieg}
born_on:
  subject: composer
  object: date
  headers: [Composer, Date of birth]
  sentences: ["{x} was born on {y}", "{x}, born on {y}, began early", "on {y} {x} was born", "{x} came into the world on {y}"]
  facts: {27 January 1756: Mozart, 31 March 1732: Haydn, 31 January 1797: Schubert, 7 May 1833: Brahms, 22 May 1813: Wagner, 4 March 1678: Vivaldi, 22 August 1862: Debussy, 7 July 1860: Mahler, 22 October 1811: Liszt, 22 December 1858: Puccini, 7 March 1875: Ravel, 8 June 1810: Schumann, 3 February 1809: Mendelssohn, 8 December 1865: Sibelius, 15 June 1843: Grieg, 29 February 1792: Rossini, 11 December 1803: Berlioz, 2 June 1857: Elgar, 4 September 1824: Bruckner, 2 March 1824: Smetana, 25 October 1838: Bizet, 22 November 1913: Britten}
  unrelated:
    sentences: ["{x} died on {y}", "the world lost {x} on {y}"]
    pairs: {5 December 1791: Mozart, 31 May 1809: Haydn, 3 April 1897: Brahms, 13 February 1883: Wagner, 18 May 1911: Mahler, 31 July 1886: Liszt, 4 September 1907: Grieg}
