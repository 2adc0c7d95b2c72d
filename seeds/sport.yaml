# Sports, athletes, teams, leagues and stadiums, and who plays what and where.
categories:
  sport:
    seeds: [cricket, rugby, golf, handball, cycling, rowing, fencing, ice hockey, table tennis, lacrosse,
            judo, archery]
  athlete:
    labels: [athlete, player]
    seeds: [Michael Jordan, Babe Ruth, Wayne Gretzky, Serena Williams, Lionel Messi, Diego Maradona,
            Usain Bolt, Muhammad Ali, Steffi Graf, Sachin Tendulkar, Joe Montana, Larry Bird]
  team:
    labels: [team, club]
    seeds: [Real Madrid, Juventus, Bayern Munich, Green Bay Packers, Boston Red Sox, Montreal Canadiens,
            Chicago Bulls, Dallas Cowboys, Edmonton Oilers, Detroit Tigers, Aston Villa, Phoenix Suns]
  league:
    seeds: [Premier League, La Liga, Bundesliga, Serie A, NBA, NFL, NHL, Major League Baseball,
            Major League Soccer, Eredivisie]
  stadium:
    labels: [stadium, arena]
    seeds: [Wembley Stadium, Old Trafford, Fenway Park, Camp Nou, Madison Square Garden, Lambeau Field,
            Wrigley Field, Anfield, Yankee Stadium, Soldier Field]
relations:
  plays_sport:
    domain: athlete
    range: sport
    seeds:
      - [Michael Jordan, basketball]
      - [Babe Ruth, baseball]
      - [Wayne Gretzky, ice hockey]
      - [Serena Williams, tennis]
      - [Steffi Graf, tennis]
      - [Sachin Tendulkar, cricket]
      - [Muhammad Ali, boxing]
      - [Jack Nicklaus, golf]
      - [Larry Bird, basketball]
      - [Eddy Merckx, cycling]
  plays_for:
    domain: athlete
    range: team
    seeds:
      - [Michael Jordan, Chicago Bulls]
      - [Wayne Gretzky, Edmonton Oilers]
      - [Joe Montana, San Francisco 49ers]
      - [Ted Williams, Boston Red Sox]
      - [Ty Cobb, Detroit Tigers]
      - [Bart Starr, Green Bay Packers]
      - [Maurice Richard, Montreal Canadiens]
      - [Franz Beckenbauer, Bayern Munich]
      - [Michel Platini, Juventus]
      - [Troy Aikman, Dallas Cowboys]
  team_plays_sport:
    domain: team
    range: sport
    seeds:
      - [Chicago Bulls, basketball]
      - [Phoenix Suns, basketball]
      - [Boston Red Sox, baseball]
      - [Detroit Tigers, baseball]
      - [Edmonton Oilers, ice hockey]
      - [Montreal Canadiens, ice hockey]
      - [Juventus, football]
      - [Aston Villa, football]
      - [Green Bay Packers, American football]
      - [Dallas Cowboys, American football]
  plays_in_league:
    domain: team
    range: league
    seeds:
      - [Real Madrid, La Liga]
      - [Juventus, Serie A]
      - [Bayern Munich, Bundesliga]
      - [Aston Villa, Premier League]
      - [Chicago Bulls, NBA]
      - [Phoenix Suns, NBA]
      - [Green Bay Packers, NFL]
      - [Dallas Cowboys, NFL]
      - [Edmonton Oilers, NHL]
      - [Boston Red Sox, Major League Baseball]
  home_stadium:
    domain: team
    range: stadium
    seeds:
      - [Boston Red Sox, Fenway Park]
      - [Green Bay Packers, Lambeau Field]
      - [Chicago Cubs, Wrigley Field]
      - [Chicago Bears, Soldier Field]
      - [New York Knicks, Madison Square Garden]
      - [FC Barcelona, Camp Nou]
      - [Aston Villa, Villa Park]
      - [Bayern Munich, Allianz Arena]
      - [Detroit Tigers, Comerica Park]
      - [Los Angeles Dodgers, Dodger Stadium]
