// Every shader already has what this file declares.
