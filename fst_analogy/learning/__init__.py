"""The whole job, from a user's files to an archive, and from an archive to its update."""
