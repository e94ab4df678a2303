"""What the news says of disruptions and of big events, as listings that no source has confirmed."""
