version: 1
vocabulary:
  metrics:
    PTS: [points, scored]
    REB: [rebounds, boards, glass]
    OREB: [offensive rebounds, offensive boards]
    DREB: [defensive rebounds, defensive boards]
    AST: [assists, dimes, helpers]
    STL: [steals]
    BLK: [blocks, blocked shots, swats, rejections]
    TO: [turnovers, giveaways]
    PF: [fouls, personal fouls]
    MIN: [minutes]
    FGM: [field goals, FG, shooting, from the field, from the floor]
    FGA: [field goal attempts, shots, FG, shooting, from the field, from the floor]
    FG_PCT: [field goal percentage, from the field, from the floor, shooting]
    FG3M:
      [
        three-pointers,
        3-pointers,
        threes,
        triples,
        3Pt,
        from three,
        three-point range,
        three-point line,
        beyond the arc,
        long range,
        from deep,
        from distance,
        from downtown,
        the arc,
      ]
    FG3A:
      [
        three-point attempts,
        three-pointers,
        threes,
        3Pt,
        from three,
        three-point range,
        three-point line,
        beyond the arc,
        long range,
        from deep,
        from distance,
        from downtown,
        the arc,
      ]
    FG3_PCT:
      [
        three-point percentage,
        three-point range,
        three-point line,
        from three,
        beyond the arc,
        long range,
        from deep,
        from distance,
        the arc,
      ]
    FTM: [free throws, FT, free throw line, foul line, the line, charity stripe]
    FTA: [free throw attempts, free throws, FT, free throw line, foul line, the line, charity stripe]
    FT_PCT:
      &free-throws [free throw percentage, free throw shooting, free throw line, foul line, the line, charity stripe]
    TEAM-PTS: [points, scored, final score, win, victory, defeated, beat]
    TEAM-PTS_QTR1: [points, outscored]
    TEAM-PTS_QTR2: [points, outscored]
    TEAM-PTS_QTR3: [points, outscored]
    TEAM-PTS_QTR4: [points, outscored]
    TEAM-REB: [rebounds, boards, glass, out-rebounded]
    TEAM-AST: [assists]
    TEAM-TOV: [turnovers, giveaways]
    TEAM-WINS: [wins, victories]
    TEAM-LOSSES: [losses]
    TEAM-FG_PCT: [field goal percentage, from the field, from the floor, shooting]
    TEAM-FG3_PCT:
      [
        three-point percentage,
        three-point range,
        three-point line,
        from three,
        beyond the arc,
        long range,
        from deep,
        from distance,
        the arc,
      ]
    TEAM-FT_PCT: *free-throws
  entities:
    Atlanta: [Hawks]
    Boston: [Celtics]
    Brooklyn: [Nets]
    Charlotte: [Hornets]
    Chicago: [Bulls]
    Cleveland: [Cavaliers, Cavs]
    Dallas: [Mavericks, Mavs]
    Denver: [Nuggets]
    Detroit: [Pistons]
    Golden State: [Warriors]
    Houston: [Rockets]
    Indiana: [Pacers]
    Los Angeles: [Lakers, Clippers, LA]
    Memphis: [Grizzlies]
    Miami: [Heat]
    Milwaukee: [Bucks]
    Minnesota: [Timberwolves, Wolves]
    New Orleans: [Pelicans]
    New York: [Knicks]
    Oklahoma City: [Thunder]
    Orlando: [Magic]
    Philadelphia: [76ers, Sixers]
    Phoenix: [Suns]
    Portland: [Trail Blazers, Blazers]
    Sacramento: [Kings]
    San Antonio: [Spurs]
    Toronto: [Raptors]
    Utah: [Jazz]
    Washington: [Wizards]
calculations: [sum, difference]
