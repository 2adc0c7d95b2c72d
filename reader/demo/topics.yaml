# The things that the demo's pages talk about, best known first. Most topics are outside the demo's
# ontology, as most of any corpus is. `form` is how a name stands in a sentence, as {x}; {name} is the
# bare name. A topic also uses the sentences of its `kind`, and gains the names of its relations.
city:
  kind: place
  sentences: ["the mayor of {x} opened a new library", "we booked a hotel in downtown {x}", "rents in the suburbs of {x} keep rising", "the night train to {x} was full", "she grew up on the outskirts of {x}", "the streets of {x} were quiet that morning", "a taxi took us to the centre of {x}", "the city of {x} repaired its bridges", "they rent an apartment in {x}"]
country:
  kind: place
  names: Georgia, Jordan, Chad, Ghana, Nepal, Iceland, Uruguay, Tunisia, Estonia, Mongolia
  sentences: ["the government of {x} announced a new budget", "the ambassador to {x} gave a speech", "the economy of {x} depends on trade", "exports to {x} rose last year", "citizens of {x} can apply for a visa", "the constitution of {x} is taught in schools", "the flag of {x} hung over the door", "{x} signed the treaty", "the embassy of {x} was closed for a holiday"]
river:
  kind: water
  form: the {name}
  names: Amazon, Volga, Mississippi, Congo, Zambezi, Mekong, Indus, Orinoco, Yukon, Limpopo, Ganges, Loire, Niger, Dnieper
  sentences: ["we camped on the banks of {x}", "the stream is a tributary of {x}", "boats gather at the mouth of {x}", "{x} flooded the fields", "engineers planned a bridge over {x}", "they walked to the source of {x}", "the valley of {x} is green in spring", "the village lies upstream on {x}"]
language:
  kind: subject
  names: Basque, Swahili, Hindi, Korean, Welsh, Catalan, Tamil, Urdu, Latvian, Icelandic
  sentences: ["she speaks {x} at home", "the novel was translated into {x}", "he is fluent in {x}", "the grammar of {x} takes time to learn", "native speakers of {x} corrected my accent", "the letter was written in {x}", "they recorded a dialect of {x}", "the word was borrowed from {x}"]
football club:
  kind: group
  sentences: ["the striker signed for {x}", "he scored twice against {x}", "supporters of {x} sang all night", "{x} won the match", "the goalkeeper was loaned to {x}", "the coach of {x} praised the defence", "the season began with a draw against {x}", "she follows every home game of {x}"]
composer:
  kind: person
  names: Mozart, Beethoven, Bach, Chopin, Brahms, Haydn, Schubert, Verdi, Wagner, Handel, Vivaldi, Debussy, Tchaikovsky, Mahler, Liszt, Puccini, Ravel, Schumann, Mendelssohn, Sibelius, Grieg, Stravinsky, Rossini, Berlioz, Elgar, Prokofiev, Bruckner, Purcell, Monteverdi, Smetana, Shostakovich, Rachmaninoff, Bizet, Telemann, Borodin, Britten
  sentences: ["the orchestra played a piece by {x}", "the music of {x} filled the hall", "she conducted {x} from memory", "{x} composed for most of the day", "a melody by {x} opened the concert", "the choir rehearsed {x} all week", "he studied the scores of {x}", "a new recording of {x} came out"]
painter:
  kind: person
  names: Picasso, Monet, Rembrandt, Vermeer, Matisse, Goya, Renoir, Titian, Rubens, Degas, Caravaggio, Botticelli, Raphael, Manet, Gauguin, Klimt, Kandinsky, Turner, Munch, Chagall, Mondrian, Frida Kahlo, El Greco, Delacroix, Constable, Seurat, Pissarro, Magritte, Tintoretto, Mary Cassatt
  sentences: ["the gallery borrowed a canvas by {x}", "the paintings of {x} draw large crowds", "{x} painted for many years", "an exhibition of {x} opens in the autumn", "students copied the brushwork of {x}", "a sketch by {x} was sold at auction", "a picture attributed to {x} hangs upstairs"]
bird:
  kind: creature
  form: "{plural}"
  names: sparrow, eagle, owl, crow, gull, heron, pigeon, hawk, finch, stork, falcon, wren, magpie, parrot, crane, turkey, starling, raven, lark, thrush, kingfisher, puffin, cormorant, tern, vulture, warbler, plover, pheasant, osprey, cuckoo, kiwi, toucan, nightingale, partridge
  sentences: ["we found the nests of {x}", "the feathers of {x} lay on the path", "birdwatchers counted {x} all morning", "{x} lay eggs", "the beaks of {x} suit their diet", "volunteers ringed {x} at the reserve", "the chicks of {x} grow quickly", "we heard the calls of {x}"]
musical instrument:
  kind: object
  form: the {name}
  names: piano, violin, guitar, flute, trumpet, cello, clarinet, harp, oboe, saxophone, trombone, viola, organ, accordion, banjo, bassoon, tuba, mandolin, harpsichord, lute, ukulele, sitar, piccolo, marimba, recorder, zither, cornet, harmonica
  sentences: ["she plays {x} in a band", "he practises {x} every evening", "the piece was arranged for {x}", "the sound of {x} carried across the yard", "a solo on {x} closed the show", "the singer was accompanied on {x}", "they tuned {x} before the concert"]
fruit:
  kind: food
  form: "{plural}"
  names: apple, orange, banana, pear, grape, peach, cherry, lemon, plum, strawberry, mango, apricot, melon, pineapple, fig, raspberry, lime, kiwi, blueberry, papaya, pomegranate, guava, nectarine, tangerine, blackberry, quince, lychee, persimmon
  sentences: ["we picked {x} all afternoon", "the juice of {x} is refreshing", "she made jam from {x}", "{x} ripen in the sun", "the tart was topped with {x}", "he blended {x} with yoghurt", "a bowl of {x} stood on the table"]

state:
  kind: place
  names: Texas, California, Georgia, Ohio, Oregon, Nevada, Florida, Alaska, Vermont, Montana, Utah, Iowa, Kansas, Maine, Arizona, Colorado, Alabama, Idaho, Nebraska, Wyoming
  sentences: ["the governor of {x} vetoed the bill", "a senator from {x} asked the question", "every county in {x} reported its votes", "the legislature of {x} met on Monday"]
continent:
  kind: place
  names: Europe, Asia, Africa, South America, North America, Antarctica, Oceania
  sentences: ["the expedition crossed the whole of {x}", "the climates of {x} vary widely", "exports to {x} rose last year"]
island:
  kind: place
  names: Sicily, Crete, Java, Bali, Corsica, Borneo, Sumatra, Tasmania, Sardinia, Tahiti, Majorca, Rhodes, Capri, Zanzibar, Corfu, Tenerife
  sentences: ["the ferry to {x} leaves at dawn", "the beaches of {x} were empty", "we sailed around {x}", "the island of {x} appeared through the haze"]
mountain:
  kind: place
  names: Everest, Kilimanjaro, Mont Blanc, Denali, Aconcagua, Elbrus, Annapurna, Ben Nevis, Snowdon, Etna, Ararat, Makalu
  sentences: ["climbers reached the summit of {x}", "snow fell on the slopes of {x}", "the ascent of {x} needs planning"]
sea:
  kind: water
  form: the {name}
  names: Mediterranean, Baltic, Adriatic, Caribbean, Aegean, North Sea, Red Sea, Black Sea, Caspian, Coral Sea
  sentences: ["storms swept the coast of {x}", "tankers cross {x} every day", "the salt of {x} stung our eyes"]
scientist:
  kind: person
  names: Einstein, Newton, Darwin, Marie Curie, Galileo, Faraday, Pasteur, Kepler, Bohr, Mendel, Maxwell, Planck, Lavoisier, Rosalind Franklin, Copernicus, Linnaeus, Fermi, Lise Meitner, Hubble, Dirac
  sentences: ["the theories of {x} are in every textbook", "{x} published the results", "the discoveries of {x} changed the field", "students repeat the calculations of {x}"]
novelist:
  kind: person
  names: Dickens, Tolstoy, Jane Austen, Kafka, Hemingway, Virginia Woolf, Balzac, Orwell, Dostoevsky, Proust, Melville, Toni Morrison, Flaubert, Cervantes, Jack London, Steinbeck, Chinua Achebe, Zola
  sentences: ["I borrowed a novel by {x}", "the prose of {x} rewards slow reading", "the characters of {x} feel alive", "our book club is reading {x}"]
god:
  kind: subject
  names: Zeus, Apollo, Athena, Hermes, Odin, Thor, Poseidon, Artemis, Osiris, Mars, Venus, Jupiter, Ares, Anubis
  sentences: ["people once prayed to {x}", "the myths of {x} were retold for centuries", "a statue of {x} was dug up"]
planet:
  kind: subject
  names: Mars, Venus, Jupiter, Saturn, Mercury, Neptune, Uranus
  sentences: ["the orbit of {x} is well measured", "a probe flew past {x}", "we pointed the telescope at {x}"]
company:
  kind: group
  names: Toyota, Apple, Amazon, Siemens, Sony, Nokia, Boeing, Philips, Samsung, Honda, Renault, Volvo, Airbus, Canon, Bosch, Fiat, Nintendo, Michelin
  sentences: ["shares in {x} changed hands all day", "{x} hired more engineers", "a supplier of {x} opened a factory", "the profits of {x} were reported on Friday"]
programming language:
  kind: subject
  names: Python, Java, Rust, Fortran, Haskell, Perl, Ruby, Lisp, Pascal, Erlang, Prolog, Kotlin
  sentences: ["the program was written in {x}", "the syntax of {x} is easy to look up", "we ported the library to {x}"]
sport:
  kind: subject
  names: tennis, football, cricket, golf, rugby, hockey, basketball, volleyball, badminton, handball, squash, baseball
  sentences: ["she plays {x} on Saturdays", "the rules of {x} are pinned to the wall", "we watched {x} on television"]
disease:
  kind: subject
  names: malaria, measles, cholera, influenza, diabetes, asthma, tuberculosis, typhoid, rabies, tetanus, polio, pneumonia
  sentences: ["doctors know the symptoms of {x}", "the clinic treats patients with {x}", "cases of {x} are recorded each year"]
metal:
  kind: material
  names: iron, copper, gold, silver, tin, zinc, nickel, titanium, aluminium, platinum, cobalt, tungsten, chromium
  sentences: ["miners dig for {x}", "an alloy of {x} was tested", "{x} conducts electricity"]
fabric:
  kind: material
  names: cotton, silk, wool, linen, velvet, denim, satin, tweed, corduroy, flannel, nylon, muslin
  sentences: ["the tailor cut a length of {x}", "she sewed a jacket of {x}", "wash {x} with care"]
mammal:
  kind: creature
  form: "{plural}"
  names: fox, wolf, otter, badger, bat, lion, tiger, beaver, squirrel, hare, camel, leopard, weasel, seal, lynx, hyena, marmot, mole
  sentences: ["the fur of {x} protects their skin", "{x} nurse their young", "we followed the tracks of {x}"]
insect:
  kind: creature
  form: "{plural}"
  names: bee, ant, beetle, moth, butterfly, wasp, dragonfly, cricket, termite, grasshopper, aphid, cicada, hornet
  sentences: ["{x} lay eggs", "the antennae of {x} are sensitive", "the garden was crawling with {x}"]
tree:
  kind: creature
  form: "{plural}"
  names: oak, pine, birch, maple, willow, beech, elm, cedar, poplar, spruce, larch, alder, sycamore
  sentences: ["the bark of {x} shelters insects", "foresters planted {x} along the road", "we rested in the shade of {x}"]
vegetable:
  kind: food
  form: "{plural}"
  names: carrot, onion, potato, leek, pea, turnip, cabbage, bean, parsnip, radish, cucumber, beet, shallot, artichoke
  sentences: ["add {x} to the soup", "we sowed {x} in April", "he fried {x} in butter"]
tool:
  kind: object
  form: the {name}
  names: hammer, chisel, drill, wrench, screwdriver, shovel, axe, rake, mallet, trowel, crowbar, clamp
  sentences: ["the carpenter reached for {x}", "put {x} back in the shed", "the handle of {x} came loose"]
vehicle:
  kind: object
  form: the {name}
  names: bicycle, truck, tractor, van, bus, tram, scooter, crane, ambulance, motorcycle, taxi, bulldozer
  sentences: ["the driver parked {x} outside", "a mechanic checked the brakes of {x}", "the wheels of {x} were muddy"]
