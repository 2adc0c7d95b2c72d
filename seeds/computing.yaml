# Programming languages, operating systems, protocols and formats, and who made them.
categories:
  programming_language:
    seeds: [Python, Fortran, Haskell, Lisp, Perl, C++, JavaScript, COBOL, Prolog, Smalltalk, Erlang, PHP]
  operating_system:
    seeds: [Linux, Unix, Microsoft Windows, FreeBSD, MS-DOS, Solaris, OS/2, Android, Multics, OpenBSD,
            AmigaOS]
  protocol:
    seeds: [HTTP, TCP, FTP, SMTP, UDP, SSH, IMAP, Telnet, DHCP, SNMP, ICMP]
  file_format:
    labels: [file format, format]
    seeds: [JPEG, PDF, PNG, GIF, MP3, TIFF, SVG, WAV, RTF, AVI]
  data_structure:
    seeds: [hash table, bit array, binary tree, stack, queue, heap, trie, priority queue,
            associative array, skip list]
  computer_scientist:
    labels: [computer scientist, programmer]
    seeds: [Alan Turing, Donald Knuth, Grace Hopper, Dennis Ritchie, Edsger Dijkstra, John McCarthy,
            Barbara Liskov, Niklaus Wirth, Ken Thompson, Alan Kay, Tim Berners-Lee]
  technology_company:
    labels: [technology company, software company, computer manufacturer]
    seeds: [IBM, Google, Sun Microsystems, Hewlett-Packard, Oracle, Xerox, Novell, Cisco, Dell, Nvidia,
            Red Hat]
relations:
  designed:
    domain: computer_scientist
    range: programming_language
    seeds:
      - [Guido van Rossum, Python]
      - [John Backus, Fortran]
      - [John McCarthy, Lisp]
      - [Larry Wall, Perl]
      - [Bjarne Stroustrup, C++]
      - [Brendan Eich, JavaScript]
      - [Niklaus Wirth, Pascal]
      - [Alan Kay, Smalltalk]
      - [James Gosling, Java]
      - [Yukihiro Matsumoto, Ruby]
  develops:
    domain: technology_company
    range: operating_system
    seeds:
      - [Microsoft, MS-DOS]
      - [Microsoft, Windows NT]
      - [Sun Microsystems, Solaris]
      - [IBM, OS/2]
      - [IBM, AIX]
      - [Google, Android]
      - [Apple, Mac OS X]
      - [Hewlett-Packard, HP-UX]
      - [Novell, NetWare]
      - [Silicon Graphics, IRIX]
