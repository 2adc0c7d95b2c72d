# For the country pages of the World Factbook, a second templated site.
categories:
  country: {}
  city: {}
  resource: {labels: [natural resource]}
relations:
  capital_of:
    domain: city
    range: country
    inverse_functional: true
    seeds: [[Lima, Peru], [Nairobi, Kenya], [Oslo, Norway], [Hanoi, Vietnam], [Ottawa, Canada], [Accra, Ghana]]
  independent_on:
    domain: country
    range: date
    seeds: [[Peru, 28 July 1821], [Kenya, 12 December 1963], [Ghana, 6 March 1957], [Finland, 6 December 1917]]
  domain_code:
    domain: country
    range: text
    seeds: [[Peru, .pe], [Kenya, .ke], [Norway, .no], [Ghana, .gh]]
  has_resource:
    domain: country
    range: resource
    seeds: [[Peru, silver], [Kenya, soda ash], [Norway, natural gas], [Ghana, bauxite], [Chile, copper]]
  coastline:
    domain: country
    range: quantity
    seeds: [[Peru, "2,414 km"], [Kenya, 536 km], [Ghana, 539 km], [Chile, "6,435 km"]]
