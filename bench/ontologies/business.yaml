# Companies and their software. The seeds and labels are model-written.
categories:
  company:
    labels: [company, corporation, firm, manufacturer]
    seeds: [Microsoft, IBM, Oracle, Sony, Boeing, Nokia, General Electric, Volkswagen, Nestlé, Intel]
  person:
    labels: [person, businessman, entrepreneur, engineer]
    seeds: [Bill Gates, Henry Ford, Steve Jobs, Thomas Edison, Larry Ellison, Walt Disney, Andrew Carnegie, Richard Branson, Akio Morita, Gordon Moore]
  software:
    labels: [software, operating system, program, video game, browser]
    seeds: [Microsoft Windows, Linux, Photoshop, Firefox, MS-DOS, Doom, Microsoft Word, Emacs, Solaris, OS/2]
  programming_language:
    seeds: [C++, Java, Python, Perl, Lisp, Fortran, Pascal, COBOL, Smalltalk, JavaScript]
relations:
  acquired:
    labels: [acquired, bought, purchased]
    domain: company
    range: company
    seeds: [[Oracle, Sun Microsystems], [Hewlett-Packard, Compaq], [Boeing, McDonnell Douglas], [Google, YouTube], [Compaq, Digital Equipment Corporation],
            [Apple, NeXT], [AOL, Netscape], [eBay, PayPal], [Adobe Systems, Macromedia], [Disney, Pixar]]
  competes_with:
    labels: [competitor, rival, competes with]
    domain: company
    range: company
    symmetric: true
    seeds: [[Intel, AMD], [Boeing, Airbus], [Coca-Cola, Pepsi], [Nintendo, Sega], [Ford, General Motors], [Nvidia, ATI], [Nike, Adidas],
            [Kodak, Fujifilm], [Marvel Comics, DC Comics], [McDonald's, Burger King]]
  founded_by:
    labels: [founded by, founder of]
    domain: company
    range: person
    seeds: [[Microsoft, Bill Gates], [Ford Motor Company, Henry Ford], [Apple, Steve Jobs], [Intel, Gordon Moore], [Sony, Akio Morita],
            [Dell, Michael Dell], [Amazon.com, Jeff Bezos], [IKEA, Ingvar Kamprad], [Atari, Nolan Bushnell], [Standard Oil, John D. Rockefeller]]
  developed_by:
    domain: software
    range: company
    seeds: [[Microsoft Windows, Microsoft], [Solaris, Sun Microsystems], [Photoshop, Adobe Systems], [Doom, id Software], [OS/2, IBM],
            [Mac OS X, Apple], [Half-Life, Valve], [StarCraft, Blizzard Entertainment], [AutoCAD, Autodesk], [NetWare, Novell]]
  written_in:
    domain: software
    range: programming_language
    seeds: [[Emacs, Lisp], [Firefox, C++], [MediaWiki, PHP], [Eclipse, Java], [Unix, C], [Zope, Python], [Bugzilla, Perl], [Squeak, Smalltalk]]
  employees:
    labels: [employees, employs]
    domain: company
    range: number
    seeds: [[Nokia, "61,656"], [Intel, "107,600"], [IBM, "431,212"], [Boeing, "168,400"], [Microsoft, "128,000"]]
