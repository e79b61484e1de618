"""The role-play server: the pupils' and the director's sockets, and every stage that they watch."""
