# Composers, writers, painters and directors, their works, and genres.
categories:
  person:
    overlaps: [person]  # one person may be in several of the categories under it
  work: {}
  composer:
    parents: [person]
    seeds: [Johann Sebastian Bach, Ludwig van Beethoven, Johannes Brahms, Giuseppe Verdi, Claude Debussy,
            Igor Stravinsky, Franz Schubert, Richard Wagner, Gustav Mahler, Joseph Haydn, Antonio Vivaldi,
            Jean Sibelius]
  writer:
    labels: [writer, author]
    parents: [person]
    seeds: [William Shakespeare, John Milton, Emily Dickinson, Walt Whitman, Anton Chekhov, Oscar Wilde,
            Dante Alighieri, Jorge Luis Borges, Samuel Johnson, Ralph Waldo Emerson]
  novelist:
    parents: [writer]
    seeds: [Jane Austen, Charles Dickens, Leo Tolstoy, Virginia Woolf, Ernest Hemingway, George Orwell,
            Franz Kafka, Toni Morrison, Herman Melville, Gustave Flaubert, James Joyce, John Steinbeck]
  painter:
    parents: [person]
    seeds: [Pablo Picasso, Claude Monet, Vincent van Gogh, Rembrandt, Henri Matisse, Titian, Francisco Goya,
            Paul Gauguin, Frida Kahlo, Caravaggio, Edvard Munch, Jackson Pollock]
  film_director:
    labels: [film director, filmmaker]
    parents: [person]
    seeds: [Alfred Hitchcock, Stanley Kubrick, Akira Kurosawa, Steven Spielberg, Federico Fellini,
            Ingmar Bergman, Martin Scorsese, Orson Welles, Billy Wilder, Ridley Scott, Fritz Lang]
  written_work:
    labels: [book, poem]
    parents: [work]
    overlaps: [film]  # a film often bears the title of its book
    seeds: [Paradise Lost, Leaves of Grass, Divine Comedy, Iliad, Aeneid, Walden, Silent Spring, Das Kapital,
            Wealth of Nations, A Brief History of Time]
  novel:
    parents: [written_work]
    seeds: [Pride and Prejudice, Great Expectations, Anna Karenina, Moby-Dick, Madame Bovary, Jane Eyre,
            Don Quixote, Wuthering Heights, Brave New World, Middlemarch, Oliver Twist]
  film:
    labels: [film, movie]
    parents: [work]
    seeds: [Citizen Kane, Seven Samurai, Blade Runner, Taxi Driver, Pulp Fiction, Rear Window, Star Wars,
            Annie Hall, Apocalypse Now, Rashomon, Raging Bull]
  opera:
    parents: [work]
    seeds: [Don Giovanni, Aida, Tosca, Rigoletto, Fidelio, Parsifal, Lohengrin, Madama Butterfly, Turandot,
            Peter Grimes]
  music_genre:
    labels: [music genre, musical style]
    seeds: [jazz, blues, reggae, hip hop, punk rock, funk, techno, bluegrass, disco, ska, flamenco,
            bossa nova]
relations:
  wrote:
    domain: writer
    range: written_work
    inverse_functional: true
    seeds:
      - [Jane Austen, Pride and Prejudice]
      - [Charles Dickens, Great Expectations]
      - [Charles Dickens, Oliver Twist]
      - [Leo Tolstoy, Anna Karenina]
      - [Herman Melville, Moby-Dick]
      - [Gustave Flaubert, Madame Bovary]
      - [Aldous Huxley, Brave New World]
      - [George Eliot, Middlemarch]
      - [George Orwell, Animal Farm]
      - [James Joyce, Finnegans Wake]
  directed:
    domain: film_director
    range: film
    seeds:
      - [Orson Welles, Citizen Kane]
      - [Akira Kurosawa, Seven Samurai]
      - [Akira Kurosawa, Rashomon]
      - [Ridley Scott, Blade Runner]
      - [Martin Scorsese, Taxi Driver]
      - [Quentin Tarantino, Pulp Fiction]
      - [Alfred Hitchcock, Rear Window]
      - [George Lucas, Star Wars]
      - [Woody Allen, Annie Hall]
      - [Francis Ford Coppola, Apocalypse Now]
  composed:
    domain: composer
    range: opera
    seeds:
      - [Mozart, Don Giovanni]
      - [Verdi, Aida]
      - [Verdi, Rigoletto]
      - [Puccini, Tosca]
      - [Puccini, Turandot]
      - [Beethoven, Fidelio]
      - [Wagner, Parsifal]
      - [Wagner, Lohengrin]
      - [Britten, Peter Grimes]
      - [Bizet, Carmen]
