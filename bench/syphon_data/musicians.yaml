# A small taxonomy for the OntoSyphon paper's third domain. `player` is ambiguous on purpose, as it is there.
categories:
  musician: {labels: [musician, recording artist]}
  composer: {parents: [musician]}
  songwriter: {parents: [musician], labels: [songwriter, singer-songwriter]}
  conductor: {parents: [musician]}
  singer: {parents: [musician], labels: [singer, vocalist]}
  soprano: {parents: [singer]}
  tenor: {parents: [singer]}
  rapper: {parents: [singer]}
  player: {parents: [musician], labels: [player]}
  pianist: {parents: [player]}
  organist: {parents: [player]}
  violinist: {parents: [player]}
  cellist: {parents: [player]}
  guitarist: {parents: [player]}
  bassist: {parents: [player]}
  drummer: {parents: [player]}
  trumpeter: {parents: [player]}
  saxophonist: {parents: [player]}
